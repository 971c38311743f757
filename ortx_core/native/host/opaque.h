// Opaque values as tagged uint8 tensors. docs/abi.md gives the format.
#pragma once

#include <string_view>

#include "schema.h"

namespace ortx::host {

size_t encoded_size(const OpaqueType& type, const ortxp_tensor* fields);
void encode(const OpaqueType& type, const ortxp_tensor* fields, char* payload);

// Views into `payload`, which must be aligned to 8 bytes. Throws if it is not a whole `type`.
std::vector<ortxp_tensor> decode(const OpaqueType& type, std::string_view payload);

// Over everything after the payload's 16-byte head.
uint64_t payload_checksum(std::string_view body);

}  // namespace ortx::host
