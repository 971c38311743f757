// GPT-2's printable stand-in for each byte.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "characters.h"

namespace text {

struct ByteAlphabet {
  static constexpr char32_t kEnd = 0x144;  // All stand-ins are below this.

  constexpr ByteAlphabet() {
    for (int16_t& byte : bytes) byte = -1;
    char32_t spare = 0x100;
    for (int16_t byte = 0; byte < 256; ++byte) {
      const bool printable = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
      const char32_t character = printable ? byte : spare++;
      bytes[character] = byte;
      spellings[byte][0] = static_cast<char>(character < 0x80 ? character : 0xC0 | character >> 6);
      spellings[byte][1] = static_cast<char>(0x80 | (character & 0x3F));
    }
  }

  std::string_view spell(char byte) const {
    const char* spelling = spellings[static_cast<uint8_t>(byte)];
    return {spelling, character_size(*spelling)};
  }

  // -1 for a character that stands for no byte.
  int byte(char32_t character) const { return character < kEnd ? bytes[character] : -1; }

  char spellings[256][2] = {};
  int16_t bytes[kEnd] = {};
};

inline constexpr ByteAlphabet kByteAlphabet;

}  // namespace text
