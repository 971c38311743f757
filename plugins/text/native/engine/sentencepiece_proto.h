// Reading a SentencePiece model.
#pragma once

#include <string_view>

#include "description.h"

namespace text {

// `model` is a serialized ModelProto, as it is or in base64.
Description read_sentencepiece_model(std::string_view model);

}  // namespace text
