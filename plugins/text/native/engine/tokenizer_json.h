// Reading the tokenizer.json of Hugging Face's tokenizers.
#pragma once

#include <string_view>

#include "description.h"
#include "json.h"

namespace text {

// Padding and truncation stored in the file are ignored.
Description read_tokenizer_json(std::string_view text);

// From an object of tokens and their ids.
void read_vocabulary(Json tokens, Vocabulary& vocabulary);

}  // namespace text
