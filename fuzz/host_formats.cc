// Reads each input both as a manifest and as an opaque payload.
#include <cstring>

#include "finding.h"
#include "manifest.h"
#include "opaque.h"
#include "ortx/error.h"
#include "ortx/tensor.h"

namespace {

using namespace ortx::host;

// The same as Record in seeds.py.
const OpaqueType kRecord = {
    "fuzz", "Record", {{"a", ORTXP_INT64}, {"b", ORTXP_STRING}, {"c", ORTXP_UINT8}}};

std::string_view view(const std::vector<char>& bytes) { return {bytes.data(), bytes.size()}; }

std::vector<char> encoded(const std::vector<ortxp_tensor>& fields) {
  std::vector<char> payload(encoded_size(kRecord, fields.data()));
  encode(kRecord, fields.data(), payload.data());
  return payload;
}

// Throws if the payload is refused.
void read_payload(std::vector<char> payload) {
  if (payload.size() >= 16) {
    const uint64_t checksum = payload_checksum(view(payload).substr(16));
    std::memcpy(&payload[8], &checksum, sizeof checksum);
  }
  const std::vector<ortxp_tensor> fields = decode(kRecord, view(payload));
  const ortx::Tensor<ortx::String> strings(fields[1]);
  std::string joined;
  for (size_t i = 0; i < strings.size(); ++i) joined += strings[i];
  if (joined != strings.bytes()) fuzz::finding("the strings do not make up their bytes");
  // Only the padding may change, and encoding reads every byte that a kernel could.
  const std::vector<char> again = encoded(fields);
  if (again.size() != payload.size() || again != encoded(decode(kRecord, view(again)))) {
    fuzz::finding("a payload changes when it is decoded and encoded");
  }
}

template <typename Body>
void may_refuse(Body body) {
  try {
    body();
  } catch (const ortx::Error&) {
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::vector<char> bytes(data, data + size);
  may_refuse([&] { parse_manifest(view(bytes), "/folder"); });
  may_refuse([&] { read_payload(bytes); });
  return 0;
}
