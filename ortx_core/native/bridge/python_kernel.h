// Python functions as kernels, behind the same C ABI as compiled ones.
#pragma once

#include <pybind11/pybind11.h>

#include "schema.h"

namespace ortx::bridge {

// Validates an operator made of ortx_core.schema.Overload objects. It is never freed.
const host::Operator* make_operator(const std::string& domain, const std::string& name,
                                    const std::vector<pybind11::object>& overloads);

host::OpaqueType read_opaque(pybind11::handle type);
host::ShapeRule read_shape_rule(pybind11::handle terms);

}  // namespace ortx::bridge
