// An operator as the host holds it, whether it came from a library or from Python.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ortx/abi.h"

namespace ortx::host {

struct Field {
  std::string name;
  int32_t dtype;
};

struct OpaqueType {
  std::string domain;
  std::string name;
  std::vector<Field> fields;
};

using ShapeRule = std::vector<ortxp_shape_term>;

struct Parameter {
  std::string name;
  int32_t dtype;
  uint32_t flags;
  std::optional<OpaqueType> opaque;
  ShapeRule shape;

  bool is_optional() const { return flags & ORTXP_OPTIONAL; }
  bool is_variadic() const { return flags & ORTXP_VARIADIC; }
  bool is_scalar() const { return flags & ORTXP_SCALAR; }
  bool is_required() const { return !is_optional() && !is_variadic(); }
};

struct Attribute {
  std::string name;
  int32_t kind;
  uint32_t flags;
  int32_t dtype;
};

struct Overload {
  std::vector<Parameter> inputs;
  std::vector<Parameter> outputs;
  std::vector<Attribute> attributes;
  decltype(ortxp_op::compute) compute = nullptr;
  decltype(ortxp_op::create) create = nullptr;
  decltype(ortxp_op::destroy) destroy = nullptr;
  void* data = nullptr;
};

struct Operator {
  std::string domain;
  std::string name;
  std::vector<Overload> overloads;
};

// ONNX Runtime never says when it is done with an operator, so operators are never freed.
using Operators = std::vector<const Operator*>;

using OperatorKey = std::pair<std::string, std::string>;  // Domain and name.

// The parameter that takes a node's input or output number `index`.
inline const Parameter& parameter_at(const std::vector<Parameter>& parameters, size_t index) {
  return parameters[index < parameters.size() ? index : parameters.size() - 1];
}

// Bytes in an element; 0 for strings and for types that the host can't carry.
size_t element_size(int32_t dtype);
bool is_supported(int32_t dtype);

// Throws for a schema that ONNX Runtime would choke on: one breaks every later InferenceSession.
void validate(const Operator& op);

}  // namespace ortx::host
