// Hashing for the engine's tables.
#pragma once

#include <cstdint>
#include <random>

namespace text {

inline constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

inline uint64_t mix(uint64_t a, uint64_t b) {
  const __uint128_t product = static_cast<__uint128_t>(a) * b;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

// Differs between processes, so that no file can be made to collide in a table.
inline uint64_t hash_seed() {
  static const uint64_t seed = mix(std::random_device()() ^ ~kGoldenRatio, kGoldenRatio);
  return seed;
}

inline size_t power_of_two_from(size_t least) {
  size_t size = 16;
  while (size < least) size *= 2;
  return size;
}

}  // namespace text
