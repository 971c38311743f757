// Sixteen bytes at a time, in instructions that every x86-64 and Arm processor has.
#pragma once

#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace text {

using ByteVector = uint8_t __attribute__((vector_size(16)));
using ByteTruths = decltype(ByteVector{} == ByteVector{});

inline ByteVector load_bytes(const void* at) {
  ByteVector bytes;
  std::memcpy(&bytes, at, sizeof bytes);
  return bytes;
}

// A bit for each byte.
inline uint32_t bits_of(ByteTruths truths) {
#ifdef __SSE2__
  return static_cast<uint32_t>(_mm_movemask_epi8(reinterpret_cast<__m128i>(truths)));
#else
  uint64_t halves[2];
  std::memcpy(halves, &truths, sizeof halves);
  const auto gather = [](uint64_t half) {
    return static_cast<uint32_t>((half & 0x8080808080808080) * 0x0002040810204081 >> 56);
  };
  return gather(halves[0]) | gather(halves[1]) << 8;
#endif
}

}  // namespace text
