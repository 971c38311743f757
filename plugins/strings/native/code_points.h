// Checking and counting code points. A byte that is not UTF-8 counts as one.
#pragma once

#include <cstddef>
#include <string_view>

#include "pieces.h"

namespace strings {

// `name` is the input or attribute that holds `text`.
void require_utf8(const char* name, std::string_view text);

// Whether each of the elements from `begin` to `end` is valid UTF-8.
bool all_valid_utf8(const Text& text, size_t begin, size_t end);

// `text` must be part of an input, so that bytes past its end can be read.
size_t count_in_valid_utf8(std::string_view text);
size_t count_code_points(std::string_view text);

// The position `count` code points after `position`, or the end of the text.
size_t skip_code_points(std::string_view text, size_t position, size_t count);

}  // namespace strings
