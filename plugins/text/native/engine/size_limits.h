// The sizes past which the engine refuses a tokenizer or a text.
#pragma once

#include <cstddef>
#include <cstdint>

namespace text {

inline constexpr uint32_t kMaxTokens = 1 << 24;  // Also bounds ids and the number of merges.
inline constexpr size_t kMaxTextBytes = size_t{1} << 30;  // Of one text, also once normalised.
inline constexpr size_t kMaxComponents = 256;  // In all the Sequences of a tokenizer.json.

}  // namespace text
