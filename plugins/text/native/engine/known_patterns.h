// The split patterns of well-known tokenizers, matched without a regex engine.
#pragma once

#include <string_view>

#include "buffer.h"
#include "characters.h"

namespace text {

inline constexpr char kGpt2Pattern[] =
    R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";

// This one does take the regex engine. It matches all but whitespace.
inline constexpr char kClipPattern[] =
    R"(<\|startoftext\|>|<\|endoftext\|>|'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+)";

// Appends the matches, which cover the whole text.
using KnownPattern = void (*)(std::string_view text, Buffer<Range>& matches);

// Null for any other pattern.
KnownPattern known_pattern(std::string_view regex);

}  // namespace text
