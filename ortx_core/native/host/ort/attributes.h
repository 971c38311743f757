// Reads a node's declared attributes. Others are ignored: converters leave their own on nodes.
#pragma once

#include "ort/tensor_view.h"

namespace ortx::host::ort {

// One view for each declared attribute. Throws if one is mistyped, or required and missing.
std::vector<TensorView> read_attributes(const Api& api, const KernelInfo* info,
                                        const std::vector<Attribute>& declared);

}  // namespace ortx::host::ort
