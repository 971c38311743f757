#include "schema.h"

#include <algorithm>

#include "ortx/error.h"

namespace ortx::host {
namespace {

void validate_parameters(const std::vector<Parameter>& parameters, bool may_be_untyped) {
  for (const Parameter& parameter : parameters) {
    if (!is_supported(parameter.dtype) && !(may_be_untyped && parameter.dtype == ORTXP_ANY)) {
      fail("'", parameter.name, "' has dtype ", parameter.dtype,
           ", which a custom operator can't carry");
    }
    if (parameter.is_variadic() && &parameter != &parameters.back()) {
      fail("'", parameter.name, "' is variadic, but not last");
    }
    if (!parameter.opaque) continue;
    if (parameter.dtype != ORTXP_UINT8) fail("opaque '", parameter.name, "' must have dtype uint8");
    for (const Field& field : parameter.opaque->fields) {
      if (!is_supported(field.dtype)) fail("field '", field.name, "' has an unknown dtype");
    }
  }
}

void validate_shape_rule(const Parameter& output, size_t input_count) {
  for (const ortxp_shape_term& term : output.shape) {
    const auto is_input = [&](int64_t index) { return static_cast<uint64_t>(index) < input_count; };
    const bool known = term.kind >= ORTXP_DIM_UNKNOWN && term.kind <= ORTXP_DIM_BROADCAST;
    if (!known || (term.kind >= ORTXP_DIM_AXIS && !is_input(term.input)) ||
        (term.kind == ORTXP_DIM_BROADCAST && !is_input(term.a))) {
      fail("the shape rule of '", output.name, "' has an unknown term or input");
    }
  }
}

void validate_attribute(const Attribute& attribute) {
  if (attribute.kind < ORTXP_ATTRIBUTE_FLOAT || attribute.kind > ORTXP_ATTRIBUTE_INTS ||
      attribute.kind == ORTXP_ATTRIBUTE_TENSOR + 1) {
    fail("attribute '", attribute.name, "' has the unknown kind ", attribute.kind);
  }
}

template <typename Same>
bool all_pairs(const std::vector<Parameter>& a, const std::vector<Parameter>& b, Same same) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), same);
}

bool same_arity(const Parameter& a, const Parameter& b) {
  return a.is_optional() == b.is_optional() && a.is_variadic() == b.is_variadic();
}

bool dtypes_overlap(const Parameter& a, const Parameter& b) {
  return a.dtype == b.dtype || a.dtype == ORTXP_ANY || b.dtype == ORTXP_ANY;
}

void validate_overloads(const std::vector<Overload>& overloads) {
  for (auto one = overloads.begin(); one != overloads.end(); ++one) {
    if (!one->compute) fail("it has no compute function");
    if (one->outputs.empty()) fail("it has no output");
    validate_parameters(one->inputs, true);
    validate_parameters(one->outputs, false);
    for (const Parameter& output : one->outputs) validate_shape_rule(output, one->inputs.size());
    for (const Attribute& attribute : one->attributes) validate_attribute(attribute);
    for (auto other = overloads.begin(); other != one; ++other) {
      if (!all_pairs(one->inputs, other->inputs, same_arity) ||
          !all_pairs(one->outputs, other->outputs, same_arity)) {
        fail("its overloads differ in their number of inputs or outputs");
      }
      if (all_pairs(one->inputs, other->inputs, dtypes_overlap)) {
        fail("two of its overloads take the same input types");
      }
    }
  }
}

}  // namespace

size_t element_size(int32_t dtype) {
  switch (dtype) {
    case ORTXP_BOOL:
    case ORTXP_INT8:
    case ORTXP_UINT8:
    case ORTXP_FLOAT8E4M3FN:
    case ORTXP_FLOAT8E4M3FNUZ:
    case ORTXP_FLOAT8E5M2:
    case ORTXP_FLOAT8E5M2FNUZ:
      return 1;
    case ORTXP_INT16:
    case ORTXP_UINT16:
    case ORTXP_FLOAT16:
    case ORTXP_BFLOAT16:
      return 2;
    case ORTXP_INT32:
    case ORTXP_UINT32:
    case ORTXP_FLOAT:
      return 4;
    case ORTXP_INT64:
    case ORTXP_UINT64:
    case ORTXP_DOUBLE:
      return 8;
    default:
      return 0;
  }
}

bool is_supported(int32_t dtype) { return dtype == ORTXP_STRING || element_size(dtype) != 0; }

void validate(const Operator& op) {
  try {
    if (op.name.empty()) fail("it has no name");
    validate_overloads(op.overloads);
  } catch (const Error& error) {
    fail(op.name, ": ", error.what(), "; correct its declaration");
  }
}

}  // namespace ortx::host
