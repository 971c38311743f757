#include "sentencepiece_normalizer.h"

namespace text {
namespace {

Trie trie_of(const std::vector<std::string>& symbols) {
  std::vector<Trie::Key> keys;
  for (const std::string& symbol : symbols) keys.push_back({symbol, 0});
  return Trie(keys);
}

}  // namespace

SentencePieceNormalizer::SentencePieceNormalizer(const SentencePieceRules& rules)
    : rules_(rules),
      map_(rules.character_map),
      user_symbols_(trie_of(rules.user_symbols)),
      space_(rules.escape_whitespace ? kSpaceMark : " ") {
  for (const std::string& symbol : rules.user_symbols) {
    starts_user_symbol_[static_cast<uint8_t>(symbol[0])] = true;
  }
}

bool SentencePieceNormalizer::keeps_spaces() const {
  const auto has_space = [](const std::string& symbol) { return symbol.find(' ') != symbol.npos; };
  return !map_.any_rule_reads(' ') &&
         std::none_of(rules_.user_symbols.begin(), rules_.user_symbols.end(), has_space);
}

// Trie::longest needs UTF-8, which this text may not be.
size_t SentencePieceNormalizer::user_symbol_size(std::string_view rest) const {
  size_t longest = 0;
  Trie::Node node = Trie::kRoot;
  for (size_t size = 0; size < rest.size();) {
    const ortx::utf8::Decoded next = ortx::utf8::decode(rest, size);
    if (!next.valid || !user_symbols_.step(node, user_symbols_.code(next.code_point))) break;
    size += next.size;
    if (user_symbols_.value(node) != kNoToken) longest = size;
  }
  return longest;
}

inline SentencePieceNormalizer::Unit SentencePieceNormalizer::next_unit(
    std::string_view rest) const {
  if (starts_user_symbol_[static_cast<uint8_t>(rest[0])]) {
    if (const size_t size = user_symbol_size(rest)) return {size, rest.substr(0, size), false};
  }
  const CharacterMap::Rule rule = map_.longest(rest);
  if (rule.size > 0) return {rule.size, rule.replacement, false};
  const ortx::utf8::Decoded next = ortx::utf8::decode(rest, 0);
  if (!next.valid) return {1, kReplacementCharacter, false};
  return {next.size, {rest.data(), next.size}, rest[0] != ' '};
}

bool SentencePieceNormalizer::normalize(std::string_view text, bool continues,
                                        AlignedText& out) const {
  const bool squeezes = rules_.remove_extra_whitespace;
  const bool aligned = out.view().origins != nullptr;
  size_t position = 0;
  const auto rest = [&] { return slice(text, range(position, text.size())); };
  while (squeezes && !continues && position < text.size()) {
    const Unit unit = next_unit(rest());
    if (unit.replacement != " ") break;
    position += unit.size;
  }
  if (position == text.size()) return false;

  const auto put = [&](std::string_view bytes) { out.put(bytes, range(position, position)); };
  if (rules_.add_dummy_prefix && !rules_.whitespace_as_suffix && !continues) put(space_);
  bool after_space = squeezes && !continues;
  while (position < text.size()) {
    Unit unit = next_unit(rest());
    if (unit.is_same && !aligned) {
      std::memcpy(out.bytes.extend(unit.size), unit.replacement.data(), 4);
      after_space = false;
    } else {
      std::string_view& bytes = unit.replacement;
      while (after_space && starts_with(bytes, " ")) bytes.remove_prefix(1);
      for (const char& byte : bytes) put(byte == ' ' ? space_ : std::string_view(&byte, 1));
      if (!bytes.empty()) after_space = squeezes && bytes.back() == ' ';
      check_growth(text.size(), out.bytes.size());
    }
    position += unit.size;
  }

  const size_t full_size = out.bytes.size();
  while (squeezes && ends_with(out.bytes.view(), space_)) {
    out.bytes.truncate(out.bytes.size() - space_.size());
    if (!aligned) continue;
    position = out.origins[out.bytes.size()].begin;
    out.origins.truncate(out.bytes.size());
  }
  if (rules_.add_dummy_prefix && rules_.whitespace_as_suffix) put(space_);

  // Each byte's origin ends where the next one's begins.
  for (size_t i = out.origins.size(); i-- > 0; position = out.origins[i].begin) {
    out.origins[i].end = static_cast<uint32_t>(position);
  }
  return out.bytes.size() == full_size;
}

}  // namespace text
