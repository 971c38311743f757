// Sixteen bytes at a time, in instructions that every x86-64 and Arm processor has.
#pragma once

#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace ortx::bytewise {

using ByteVector = uint8_t __attribute__((vector_size(16)));
using ByteTruths = decltype(ByteVector{} == 0);

// Clang ignores `aligned` at the end of a `using`.
typedef uint8_t UnalignedBytes __attribute__((vector_size(16), aligned(1), may_alias));

inline ByteVector load_bytes(const void* at) {
  ByteVector bytes;
  std::memcpy(&bytes, at, sizeof bytes);
  return bytes;
}

inline void store_bytes(void* at, ByteVector bytes) { std::memcpy(at, &bytes, sizeof bytes); }

// A memcpy for short sizes, which may read and write up to 32 bytes more.
inline void copy_padded(void* to, const void* from, size_t size) {
  size_t at = 0;
  do {
    std::memcpy(static_cast<char*>(to) + at, static_cast<const char*>(from) + at, 32);
  } while ((at += 32) < size);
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

}  // namespace ortx::bytewise
