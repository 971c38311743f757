#include "output_limit.h"

#include <cstdlib>

#include "ortx/error.h"
#include "schema.h"

namespace ortx::host {
namespace {

constexpr char kLimitVariable[] = "ORTX_MAX_OUTPUT_BYTES";
constexpr uint64_t kDefaultLimit = uint64_t{4} << 30;

uint64_t read_limit() {
  const char* text = std::getenv(kLimitVariable);
  if (!text || !*text) return kDefaultLimit;
  char* end;
  const long long limit = std::strtoll(text, &end, 10);
  if (*end || limit < 0) fail(kLimitVariable, " is '", text, "'; set it to a number of bytes");
  return limit;
}

}  // namespace

uint64_t max_output_bytes() {
  static const uint64_t limit = read_limit();
  return limit;
}

size_t check_output_size(Shape shape, int32_t dtype) {
  const uint64_t limit = max_output_bytes();
  // ONNX Runtime holds a std::string for each element of a string tensor.
  const uint64_t element = dtype == ORTXP_STRING ? sizeof(std::string) : element_size(dtype);
  uint64_t bytes = element;
  bool is_empty = false, overflows = false;
  for (int64_t size : shape) {
    if (size < 0) fail("an output can't have the shape ", shape);
    if (size == 0) is_empty = true;
    // numpy and ONNX Runtime can't describe an empty tensor whose other sizes overflow, either.
    overflows |= size > 0 && (__builtin_mul_overflow(bytes, size, &bytes) || bytes > INT64_MAX);
  }
  if (overflows || (!is_empty && bytes > limit)) {
    fail("an output of shape ", shape, " is past the limit of ", limit,
         " bytes; check the inputs, or raise ", kLimitVariable);
  }
  return is_empty ? 0 : bytes / element;
}

void check_text_size(uint64_t bytes) {
  if (bytes <= max_output_bytes()) return;
  fail("the text of an output is past the limit of ", max_output_bytes(),
       " bytes; check the inputs, or raise ", kLimitVariable);
}

}  // namespace ortx::host
