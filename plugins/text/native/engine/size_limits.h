// The sizes past which the engine refuses a tokenizer or a text.
#pragma once

#include <ortx/error.h>

#include <cstddef>
#include <cstdint>

namespace text {

inline constexpr uint32_t kMaxTokens = 1 << 24;  // Also bounds ids and the number of merges.
inline constexpr size_t kMaxTextBytes = size_t{1} << 30;  // Of one text, also once normalised.
inline constexpr size_t kMaxComponents = 256;  // In all the Sequences of a tokenizer.json.
// In characters, of a token that is looked for at each place in a text.
inline constexpr size_t kMaxTokenLength = 8000;
inline constexpr size_t kMaxGrowth = 128;  // Of a text in a chain of components.

// Each component can multiply the size, so a few dozen would fill any memory.
inline void check_growth(size_t before, size_t after) {
  constexpr size_t kAlwaysAllowed = 4096;
  if (after <= kAlwaysAllowed + kMaxGrowth * before) return;
  ortx::fail("the tokenizer makes a text over ", kMaxGrowth,
             " times as long; remove the components that repeat or lengthen it");
}

}  // namespace text
