#include "arrays.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "platform.h"

namespace ortx::bridge {
namespace {

// Bytes that are not UTF-8 pass through Python unchanged.
constexpr char kUtf8Errors[] = "surrogateescape";

py::object checked(PyObject* new_reference) {
  if (!new_reference) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(new_reference);
}

py::dtype numpy_dtype(int32_t dtype) {
  // Never released, because this outlives the interpreter.
  static std::array<py::handle, ORTXP_FLOAT8E5M2FNUZ + 1> known;
  if (!known[dtype]) {
    known[dtype] = py::module_::import("ortx_core.dtypes").attr("numpy_dtype")(dtype).release();
  }
  return py::reinterpret_borrow<py::dtype>(known[dtype]);
}

py::object to_str(std::string_view text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), text.size(), kUtf8Errors));
}

Shape shape_of(const py::array& array) {
  return {array.shape(), static_cast<size_t>(array.ndim())};
}

Span<PyObject*> objects_in(const py::array& array) {
  return {static_cast<PyObject* const*>(array.data()), static_cast<size_t>(array.size())};
}

bool is_text(PyObject* item) { return item && (PyUnicode_Check(item) || PyBytes_Check(item)); }

bool needs_no_cast(py::handle value, int32_t dtype) {
  if (!py::isinstance<py::array>(value)) return false;
  const auto array = py::reinterpret_borrow<py::array>(value);
  if (!array.dtype().is(numpy_dtype(dtype)) || !(array.flags() & py::array::c_style)) return false;
  if (dtype != ORTXP_STRING) return true;
  const Span<PyObject*> items = objects_in(array);
  return std::all_of(items.begin(), items.end(), is_text);
}

// Calls visit(index, bytes) for each element of an object array of str and bytes.
template <typename Visit>
void for_each_string(const py::array& array, Visit visit) {
  size_t index = 0;
  for (PyObject* item : objects_in(array)) {
    if (PyUnicode_Check(item) && PyUnicode_IS_COMPACT_ASCII(item)) {
      visit(index++, {static_cast<const char*>(PyUnicode_DATA(item)),
                      static_cast<size_t>(PyUnicode_GET_LENGTH(item))});
      continue;
    }
    const py::object bytes = PyBytes_Check(item)
                                 ? py::reinterpret_borrow<py::object>(item)
                                 : checked(PyUnicode_AsEncodedString(item, "utf-8", kUtf8Errors));
    visit(index++,
          {PyBytes_AS_STRING(bytes.ptr()), static_cast<size_t>(PyBytes_GET_SIZE(bytes.ptr()))});
  }
}

}  // namespace

py::array to_array(const ortxp_tensor& tensor) {
  host::platform::expect_buffers(tensor.count * host::element_size(tensor.dtype));
  py::array array(numpy_dtype(tensor.dtype),
                  py::array::ShapeContainer(tensor.shape, tensor.shape + tensor.rank));
  if (tensor.dtype != ORTXP_STRING) {
    std::memcpy(array.mutable_data(), tensor.data, array.nbytes());
    return array;
  }
  const Tensor<String> strings(tensor);
  auto** items = static_cast<PyObject**>(array.mutable_data());
  for (size_t i = 0; i < strings.size(); ++i) {
    Py_XSETREF(items[i], to_str(strings[i]).release().ptr());
  }
  return array;
}

py::object to_scalar(const ortxp_tensor& tensor) {
  if (tensor.dtype == ORTXP_STRING) return to_str(Tensor<String>(tensor)[0]);
  return to_array(tensor).attr("item")();
}

py::array to_result(py::handle value, int32_t dtype, const std::string& name) {
  if (needs_no_cast(value, dtype)) return py::reinterpret_borrow<py::array>(value);
  static py::handle cast_result;
  if (!cast_result) {
    cast_result =
        py::object(py::module_::import("ortx_core.casting").attr("cast_result")).release();
  }
  return cast_result(value, dtype, name);
}

void write_output(const Context& context, size_t index, const py::array& result, int32_t dtype) {
  if (dtype != ORTXP_STRING) {
    char* data = Output<char>(context, index).allocate(shape_of(result));
    std::memcpy(data, result.data(), result.nbytes());
    return;
  }
  const StringWriter writer = Output<String>(context, index).allocate(shape_of(result));
  for_each_string(result, [&](size_t i, std::string_view text) { writer.set(i, text); });
}

py::object to_record(py::handle record, const ortxp_tensor* fields, size_t count) {
  py::tuple arrays(count);
  for (size_t i = 0; i < count; ++i) arrays[i] = to_array(fields[i]);
  return record(*arrays);
}

RecordFields::RecordFields(const host::OpaqueType& type, py::handle value)
    : storage_(type.fields.size()) {
  for (size_t i = 0; i < storage_.size(); ++i) {
    const auto& [name, dtype] = type.fields[i];
    Storage& field = storage_[i];
    field.array = to_result(value.attr(name.c_str()), dtype, concat(type.name, '.', name));
    const Shape shape = shape_of(field.array);
    if (dtype != ORTXP_STRING) {
      views_.push_back(Tensor<char>(shape, static_cast<const char*>(field.array.data())).raw());
      continue;
    }
    for_each_string(field.array, [&](size_t, std::string_view text) {
      field.offsets.push_back(field.bytes.append(text).size());
    });
    views_.push_back(Tensor<String>(shape, field.bytes.data(), field.offsets.data()).raw());
  }
}

}  // namespace ortx::bridge
