#include "vocabulary.h"

#include <ortx/error.h>
#include <ortx/utf8.h>

#include <charconv>

#include "size_limits.h"

namespace text {

void Vocabulary::reserve(size_t count) {
  const size_t capacity = power_of_two_from(2 * count);
  if (capacity <= slots_.size()) return;
  std::vector<Slot> old(capacity);
  old.swap(slots_);
  mask_ = capacity - 1;
  for (const Slot& slot : old) {
    if (slot.id == kNoToken) continue;
    size_t i = home_of(slot.head);
    while (slots_[i].id != kNoToken) i = (i + 1) & mask_;
    slots_[i] = slot;
  }
  entries_.reserve(count);
  by_id_.reserve(count);
  pool_.reserve(16 * count);
}

uint32_t Vocabulary::add(std::string_view token, uint64_t id) {
  if (id >= kMaxTokens || entries_.size() >= kMaxTokens || pool_.size() > kMaxTextBytes) {
    ortx::fail("the vocabulary is too large: ids must be below ", kMaxTokens, ", but one is ", id);
  }
  if (!ortx::utf8::is_valid(token)) ortx::fail("token ", id, " of the vocabulary is not UTF-8");
  if (2 * (size_ + 1) > slots_.size()) reserve(2 * size_);

  const auto place = static_cast<uint32_t>(pool_.size());
  const auto size = static_cast<uint32_t>(token.size());
  pool_.append(reinterpret_cast<const char*>(&size), sizeof size).append(token);
  entries_.emplace_back(place, static_cast<uint32_t>(id));
  while (id >= by_id_.size()) by_id_.push_back(kNoToken);
  shares_ids_ |= by_id_[id] != kNoToken && stored(by_id_[id]) != token;
  by_id_[id] = place;

  const uint64_t head = head_of(token);
  Slot& slot = slots_[slot_of(token, head)];
  const uint32_t old_id = slot.id;
  slot = {head, static_cast<uint32_t>(id), place};
  size_ += old_id == kNoToken;
  return old_id;
}

std::string byte_token(uint8_t byte) {
  constexpr char kDigits[] = "0123456789ABCDEF";
  return {'<', '0', 'x', kDigits[byte >> 4], kDigits[byte & 15], '>'};
}

int byte_of_token(std::string_view token) {
  if (token.size() != 6 || token.substr(0, 3) != "<0x" || token[5] != '>') return -1;
  uint8_t byte = 0;
  return std::from_chars(&token[3], &token[5], byte, 16).ptr == &token[5] ? byte : -1;
}

}  // namespace text
