#include "normalization.h"

#include <ortx/utf8.h>

#include <algorithm>

#include "ascii.h"

namespace ortx::unicode {
namespace {

// A Hangul syllable is a leading consonant, a vowel and an optional trailing consonant.
constexpr char32_t kFirstSyllable = 0xAC00, kFirstLead = 0x1100, kFirstVowel = 0x1161;
constexpr char32_t kNoTrail = 0x11A7;
constexpr char32_t kLeads = 19, kVowels = 21, kTrails = 28;

bool is_syllable(char32_t c) { return c - kFirstSyllable < kLeads * kVowels * kTrails; }

size_t character_size(std::string_view text, size_t position) {
  return utf8::decode(text, position).size;
}

}  // namespace

struct Normalizer::Character {
  char32_t code_point;
  uint8_t combining_class;
  // How many characters of the input this one stands for. tokenizers aligns by handing them out
  // in order, even where marks were reordered.
  uint8_t consumed;
};

Normalizer::Normalizer(const NormalizationTables& tables)
    : properties_(tables.properties),
      canonical_(tables.canonical),
      compatibility_(tables.compatibility),
      compositions_(tables.compositions) {}

// The next stretch that fails the quick check, widened to stable characters on both sides so that
// it can be normalised by itself. It is valid UTF-8, and empty at the end of the text.
Normalizer::Segment Normalizer::next_unsure_segment(Form form, std::string_view text,
                                                    size_t from) const {
  size_t begin = from, at = from;
  for (uint8_t last_class = 0; at < text.size();) {
    if (static_cast<uint8_t>(text[at]) < 0x80) {
      at += ascii_prefix(text.substr(at));
      begin = at - 1;
      last_class = 0;
      continue;
    }
    const utf8::Decoded next = utf8::decode(text, at);
    const uint16_t properties = properties_[next.code_point];
    const uint8_t combining_class = properties & 0xFF;
    if (properties & may_change(form) || (combining_class && combining_class < last_class)) break;
    if (combining_class == 0) begin = next.valid ? at : at + 1;
    last_class = combining_class;
    at += next.size;
  }
  if (at == text.size()) return {at, at};
  while (at < text.size()) {
    const utf8::Decoded next = utf8::decode(text, at);
    if (is_stable(form, next.code_point)) break;
    at += next.size;
  }
  return {begin, at};
}

void Normalizer::decompose(Form form, std::string_view segment,
                           std::vector<Character>& characters) const {
  bool in_order = true;
  uint8_t last_class = 0;
  const auto push = [&](char32_t code_point, bool is_first) {
    const uint8_t combining_class = properties_[code_point] & 0xFF;
    in_order &= combining_class == 0 || combining_class >= last_class;
    last_class = combining_class;
    characters.push_back({code_point, combining_class, is_first});
  };
  for (size_t at = 0; at < segment.size();) {
    const utf8::Decoded next = utf8::decode(segment, at);
    at += next.size;
    if (is_syllable(next.code_point)) {
      const char32_t index = next.code_point - kFirstSyllable;
      push(kFirstLead + index / (kVowels * kTrails), true);
      push(kFirstVowel + index / kTrails % kVowels, false);
      if (index % kTrails) push(kNoTrail + index % kTrails, false);
      continue;
    }
    std::string_view parts;
    if (form == Form::kNfkc || form == Form::kNfkd) parts = compatibility_[next.code_point];
    if (parts.empty()) parts = canonical_[next.code_point];
    if (parts.empty()) push(next.code_point, true);
    for (size_t i = 0; i < parts.size();) {
      const utf8::Decoded part = utf8::decode(parts, i);
      push(part.code_point, i == 0);
      i += part.size;
    }
  }
  if (in_order) return;
  const auto is_starter = [](Character c) { return c.combining_class == 0; };
  for (auto marks = characters.begin(); marks != characters.end();) {
    marks = std::find_if_not(marks, characters.end(), is_starter);
    const auto end = std::find_if(marks, characters.end(), is_starter);
    std::stable_sort(
        marks, end, [](Character a, Character b) { return a.combining_class < b.combining_class; });
    marks = end;
  }
}

// Returns 0 if the two don't compose.
char32_t Normalizer::compose_pair(char32_t first, char32_t second) const {
  if (!(properties_[second] & may_change(Form::kNfc))) return 0;
  if (first - kFirstLead < kLeads && second - kFirstVowel < kVowels) {
    return kFirstSyllable + ((first - kFirstLead) * kVowels + second - kFirstVowel) * kTrails;
  }
  if (is_syllable(first) && (first - kFirstSyllable) % kTrails == 0 &&
      second - (kNoTrail + 1) < kTrails - 1) {
    return first + second - kNoTrail;
  }
  const Composition* found =
      std::partition_point(compositions_.begin(), compositions_.end(), [&](const Composition& c) {
        return c.first < first || (c.first == first && c.second < second);
      });
  const bool exists =
      found != compositions_.end() && found->first == first && found->second == second;
  return exists ? found->composed : 0;
}

void Normalizer::compose(std::vector<Character>& characters) const {
  Character* starter = nullptr;
  Character* kept = characters.data();
  for (const Character next : characters) {
    if (starter && (starter == kept - 1 || kept[-1].combining_class < next.combining_class)) {
      if (const char32_t composed = compose_pair(starter->code_point, next.code_point)) {
        starter->code_point = composed;
        starter->consumed += next.consumed;
        continue;
      }
    }
    if (next.combining_class == 0) starter = kept;
    *kept++ = next;
  }
  characters.resize(kept - characters.data());
}

void Normalizer::normalize(Form form, std::string_view text, std::string& out,
                           std::vector<uint32_t>* sources) const {
  std::vector<Character> characters;
  for (size_t at = 0; at < text.size();) {
    const Segment segment = next_unsure_segment(form, text, at);
    out.append(text, at, segment.begin - at);
    for (size_t size; sources && at < segment.begin; at += size) {
      size = character_size(text, at);
      for (size_t i = 0; i < size; ++i) sources->push_back(static_cast<uint32_t>(at));
    }
    if (segment.begin == segment.end) break;

    characters.clear();
    characters.reserve(32);
    decompose(form, text.substr(segment.begin, segment.end - segment.begin), characters);
    if (form == Form::kNfc || form == Form::kNfkc) compose(characters);
    size_t last_consumed = at;
    for (const Character& character : characters) {
      char bytes[4];
      const size_t size = utf8::encode(character.code_point, bytes);
      for (size_t i = 0; i < size; ++i) out.push_back(bytes[i]);
      if (!sources) continue;
      const size_t source = character.consumed ? at : last_consumed;
      sources->insert(sources->end(), size, static_cast<uint32_t>(source));
      for (int i = 0; i < character.consumed; ++i) {
        last_consumed = at;
        at += character_size(text, at);
      }
    }
    at = segment.end;
  }
}

bool Normalizer::is_surely_normal(Form form, std::string_view text) const {
  return next_unsure_segment(form, text, 0).begin == text.size();
}

void Normalizer::append(Form form, std::string_view text, std::string& out) const {
  normalize(form, text, out, nullptr);
}

void Normalizer::append(Form form, std::string_view text, std::string& out,
                        std::vector<uint32_t>& sources) const {
  normalize(form, text, out, &sources);
}

}  // namespace ortx::unicode
