// Reading the normaliser, pre-tokenizer, post-processor and decoder of a tokenizer.json.
#pragma once

#include <ortx/error.h>

#include "characters.h"
#include "description.h"
#include "json.h"

namespace text {

void read_components(Json root, Description& description);

[[noreturn]] void refuse_component(const char* role, std::string_view type);

}  // namespace text
