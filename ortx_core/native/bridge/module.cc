// ortx_core._bridge: the host, as the Python core sees it. _bridge.pyi describes each function.
#include <pybind11/stl.h>

#include <variant>

#include "arrays.h"
#include "opaque.h"
#include "ortx/error.h"
#include "output_limit.h"
#include "python_kernel.h"
#include "registry.h"
#include "shape_rule.h"

namespace ortx::bridge {
namespace {

using PythonDimension = std::variant<std::monostate, int64_t, std::string>;
using PythonShape = std::optional<std::vector<PythonDimension>>;

const host::Operator* make_operator_from(py::handle op) {
  return make_operator(op.attr("domain").cast<std::string>(), op.attr("name").cast<std::string>(),
                       op.attr("overloads").cast<std::vector<py::object>>());
}

host::PartialShape from_python(const PythonShape& shape) {
  if (!shape) return std::nullopt;
  std::vector<host::Dimension> dimensions;
  for (const PythonDimension& dimension : *shape) {
    const auto* size = std::get_if<int64_t>(&dimension);
    const auto* symbol = std::get_if<std::string>(&dimension);
    dimensions.push_back({size ? *size : -1, symbol ? *symbol : ""});
  }
  return dimensions;
}

PythonShape to_python(const host::PartialShape& shape) {
  if (!shape) return std::nullopt;
  std::vector<PythonDimension> dimensions(shape->size());
  for (size_t i = 0; i < shape->size(); ++i) {
    const auto& [size, symbol] = (*shape)[i];
    if (size >= 0) {
      dimensions[i] = size;
    } else if (!symbol.empty()) {
      dimensions[i] = symbol;
    }
  }
  return dimensions;
}

py::array_t<uint8_t> pack(py::handle declared, py::handle value) {
  const host::OpaqueType type = read_opaque(declared);
  const RecordFields fields(type, value);
  py::array_t<uint8_t> payload(host::encoded_size(type, fields.get()));
  host::encode(type, fields.get(), reinterpret_cast<char*>(payload.mutable_data()));
  return payload;
}

py::object unpack(py::handle declared, const py::bytes& payload) {
  const std::vector<ortxp_tensor> fields = host::decode(read_opaque(declared), payload);
  return to_record(declared.attr("record"), fields.data(), fields.size());
}

}  // namespace

PYBIND11_MODULE(_bridge, module) {
  module.attr("HOST_FILE_NAME") = ORTX_HOST_FILE_NAME;
  module.attr("MANIFEST_NAME") = host::kManifestName;
  py::register_local_exception<Error>(module, "HostError", PyExc_ValueError);

  module.def("load_plugin",
             [](const std::string& path) { return host::load_plugin(path).fingerprint; });
  module.def("define_operator",
             [](py::handle op) { host::define_operator(make_operator_from(op)); });
  module.def("publish_operators", [](const std::string& key, const py::iterable& declared) {
    if (host::is_published(key)) return;
    host::Operators operators;
    for (py::handle op : declared) operators.push_back(make_operator_from(op));
    host::publish_operators(key, std::move(operators));
  });
  module.def("max_output_bytes", host::max_output_bytes);
  module.def("pack", pack);
  module.def("unpack", unpack);
  module.def("remember_manifest", host::remember_manifest);
  module.def("check_output_size", [](const std::vector<int64_t>& shape, int32_t dtype) {
    host::check_output_size(shape, dtype);
  });
  module.def("apply_shape_rule", [](py::handle terms, const std::vector<PythonShape>& shapes) {
    std::vector<host::PartialShape> inputs;
    for (const PythonShape& shape : shapes) inputs.push_back(from_python(shape));
    return to_python(host::apply_shape_rule(read_shape_rule(terms), inputs));
  });
}

}  // namespace ortx::bridge
