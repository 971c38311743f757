// Operators that were written against ONNX Runtime's own API.
#pragma once

#include <map>

#include "ort/api.h"
#include "schema.h"

namespace ortx::host::ort {

// The overloads of each operator.
using CustomOps = std::map<OperatorKey, std::vector<const CustomOp*>>;

// Whether both can be registered under one name: they differ in input types, but not in arity.
bool is_overload_of(const CustomOp* a, const CustomOp* b);

// Throws for overloads that would break every InferenceSession they are registered with.
void validate_foreign(const std::vector<const CustomOp*>& overloads);

// Runs a library's RegisterCustomOps and collects what it would have registered.
// The registry must be locked.
CustomOps adopt_library(const Api& api, const ApiBase& base, const std::string& path);

}  // namespace ortx::host::ort
