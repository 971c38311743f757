// Presents one overload to ONNX Runtime as an OrtCustomOp.
#pragma once

#include "ort/api.h"
#include "schema.h"

namespace ortx::host::ort {

// ONNX Runtime keeps the pointer for as long as it likes, so the result is never freed.
const CustomOp* make_custom_op(const Api& api, const Operator& op, const Overload& overload);

}  // namespace ortx::host::ort
