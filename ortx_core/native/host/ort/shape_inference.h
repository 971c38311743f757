// Hands declared shape rules to ONNX Runtime's inference.
#pragma once

#include "ort/api.h"
#include "schema.h"

namespace ortx::host::ort {

// Whether `op` has a rule, and ONNX Runtime 1.`minor_version` can safely be given it.
bool can_infer_shapes(const Operator& op, int minor_version);

void infer_shapes(const Api& api, const Operator& op, ShapeContext* context);

}  // namespace ortx::host::ort
