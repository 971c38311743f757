// Reading the files that these operators carry in their attributes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/size_limits.h"
#include "engine/vocabulary.h"

namespace legacy {

using Lines = std::vector<std::string_view>;

// Returns the attribute if it is UTF-8.
std::string_view checked(const char* name, std::string_view attribute);

// A token may end in a carriage return, so CRLF ends a line only if it ends every line.
Lines lines_of(const char* name, std::string_view attribute);

// The lines that aren't blank, for a format in which none ends in a carriage return.
Lines filled_lines_of(const char* name, std::string_view attribute);

uint32_t parse_number(const char* name, std::string_view digits, uint32_t limit = text::kMaxTokens);

text::Vocabulary json_vocabulary(std::string_view attribute);

Lines bert_tokens(std::string_view vocab_file, const Lines& special_tokens);

}  // namespace legacy
