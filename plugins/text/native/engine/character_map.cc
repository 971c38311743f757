#include "character_map.h"

#include <ortx/error.h>
#include <ortx/utf8.h>

#include <cstring>

namespace text {

CharacterMap::CharacterMap(std::string_view blob) : units_(256) {
  if (blob.empty()) return;
  uint32_t trie_size = 0;
  if (blob.size() > sizeof trie_size) {
    std::memcpy(&trie_size, blob.data(), sizeof trie_size);
    blob.remove_prefix(sizeof trie_size);
  }
  if (trie_size > 0 && trie_size % 1024 == 0 && trie_size < blob.size()) {
    units_.resize(trie_size / sizeof(uint32_t));
    std::memcpy(units_.data(), blob.data(), trie_size);
    replacements_ = blob.substr(trie_size);
    if (is_sound()) return;
  }
  ortx::fail("the precompiled character map is damaged; get the tokenizer's file again");
}

bool CharacterMap::is_sound() const {
  if (replacements_.back() != '\0' || !ortx::utf8::is_valid(replacements_)) return false;
  for (size_t i = 0; i < units_.size(); ++i) {
    if (i > 0 && label(units_[i]) > 0xFF) continue;
    const size_t children = i ^ offset(units_[i]);
    if (children >= units_.size()) return false;
    if (!has_leaf(units_[i])) continue;
    const size_t start = value(units_[children]);
    if (start >= replacements_.size() || ortx::utf8::is_continuation(replacements_[start])) {
      return false;
    }
  }
  return true;
}

bool CharacterMap::any_rule_reads(char byte) const {
  const auto wanted = static_cast<uint8_t>(byte);
  for (size_t i = 0; i < units_.size(); ++i) {
    const bool is_node = i == 0 || (label(units_[i]) <= 0xFF && offset(units_[i]) != 0);
    if (is_node && label(units_[i ^ offset(units_[i]) ^ wanted]) == wanted) return true;
  }
  return false;
}

}  // namespace text
