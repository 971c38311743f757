// A double-array trie that takes one step for each character, whatever its size in bytes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "characters.h"
#include "vocabulary.h"

namespace text {

class Trie {
 public:
  struct Key {
    std::string_view text;  // UTF-8.
    uint32_t value;
  };
  struct Match {
    uint32_t value;  // kNoToken if nothing matched.
    uint32_t size;   // In bytes.
  };
  using Node = uint32_t;
  static constexpr Node kRoot = 0;

  // Of equal keys, the last counts.
  explicit Trie(const std::vector<Key>& keys = {});

  // Characters are renumbered to keep the array dense; 0 stands for all that no key has.
  uint32_t code(char32_t character) const {
    return codes_[pages_[character / kPageSize] * kPageSize + character % kPageSize];
  }

  // Moves `node` to its child, if it has that one.
  bool step(Node& node, uint32_t code) const {
    const Node child = cells_[node].base + code;
    if (cells_[child].parent != node) return false;
    node = child;
    return true;
  }

  // kNoToken if no key ends here.
  uint32_t value(Node node) const { return cells_[node].value; }

  // The longest key that `text`, which must be UTF-8, starts with. It is never the empty key.
  Match longest(std::string_view text, Node node = kRoot) const {
    Match match = {kNoToken, 0};
    const char* at = text.data();
    for (const char* end = at + text.size(); at < end && step(node, code(next_character(at)));) {
      if (value(node) != kNoToken) match = {value(node), static_cast<uint32_t>(at - text.data())};
    }
    return match;
  }

 private:
  static constexpr uint32_t kPageSize = 256;

  struct Cell {
    uint32_t base = 0;
    Node parent = kNoToken;
    uint32_t value = kNoToken;
  };

  uint32_t number_characters(const std::vector<char32_t>& characters);

  std::vector<uint16_t> pages_;
  std::vector<uint32_t> codes_;
  std::vector<Cell> cells_;
};

}  // namespace text
