// Tensors to Python objects and back. Every function needs the GIL.
#pragma once

#include <pybind11/numpy.h>

#include "ortx/kernel.h"
#include "schema.h"

namespace ortx::bridge {

namespace py = pybind11;

// A copy, since a function may keep its input. Strings become an object array of str.
py::array to_array(const ortxp_tensor& tensor);

// The first element as an int, float, bool or str.
py::object to_scalar(const ortxp_tensor& tensor);

// A function's result as a contiguous array of `dtype`. Raises unless the cast is safe.
py::array to_result(py::handle value, int32_t dtype, const std::string& name);

void write_output(const Context& context, size_t index, const py::array& result, int32_t dtype);

// An instance of the NamedTuple `record`, from an opaque value's fields.
py::object to_record(py::handle record, const ortxp_tensor* fields, size_t count);

// The fields of a NamedTuple, in the layout of the C ABI.
class RecordFields {
 public:
  RecordFields(const host::OpaqueType& type, py::handle value);
  const ortxp_tensor* get() const { return views_.data(); }

 private:
  struct Storage {
    py::array array;
    std::string bytes;
    std::vector<size_t> offsets{0};
  };

  std::vector<Storage> storage_;
  std::vector<ortxp_tensor> views_;
};

}  // namespace ortx::bridge
