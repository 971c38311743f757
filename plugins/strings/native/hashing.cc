// StringToHashBucket and StringToHashBucketFast.
#include <farmhash.h>

#include "operators.h"
#include "pieces.h"
#include "unicode/ascii.h"

using namespace strings;

namespace {

// TensorFlow's Hash64. Reads up to seven bytes past the end, which an input allows.
uint64_t murmur_hash_64a(std::string_view text) {
  constexpr uint64_t kSeed = 0xDECAFCAFFE, kMultiplier = 0xC6A4A7935BD1E995;
  const auto mix = [](uint64_t value) { return value ^ value >> 47; };
  uint64_t state = kSeed ^ text.size() * kMultiplier;
  for (; text.size() >= 8; text.remove_prefix(8)) {
    const uint64_t word = ortx::unicode::load_word(text.data());
    state = (state ^ mix(word * kMultiplier) * kMultiplier) * kMultiplier;
  }
  if (!text.empty()) {
    const uint64_t inside = (uint64_t{1} << 8 * text.size()) - 1;
    state = (state ^ (ortx::unicode::load_word(text.data()) & inside)) * kMultiplier;
  }
  return mix(mix(state) * kMultiplier);
}

uint64_t fingerprint_64(std::string_view text) {
  return util::Fingerprint64(text.data(), text.size());
}

template <uint64_t Hash(std::string_view)>
void hash_into_buckets(const ortx::Context& context, const Text& text, int64_t count,
                       const ortx::Output<int64_t>& result) {
  if (count < 1) ortx::fail("num_buckets is ", count, "; it must be at least 1");
  int64_t* buckets = result.allocate(text.shape());
  context.parallel_for(text.size(), 2 * grain_for(text), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) buckets[i] = Hash(text[i]) % static_cast<uint64_t>(count);
  });
}

}  // namespace

void kernels::StringToHashBucket(ortx::Context& context, Text text, int64_t num_buckets,
                                 ortx::Output<int64_t> result) {
  hash_into_buckets<murmur_hash_64a>(context, text, num_buckets, result);
}

void kernels::StringToHashBucketFast(ortx::Context& context, Text text, int64_t num_buckets,
                                     ortx::Output<int64_t> result) {
  hash_into_buckets<fingerprint_64>(context, text, num_buckets, result);
}
