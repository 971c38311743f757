#include "characterwise.h"

#include "unicode_tables.h"

namespace text {
namespace {

using Kind = NormalizerStep::Kind;
using ortx::unicode::Form;

std::optional<Form> form_of(Kind kind) {
  if (kind == Kind::kNfc) return Form::kNfc;
  if (kind == Kind::kNfd) return Form::kNfd;
  if (kind == Kind::kNfkc) return Form::kNfkc;
  if (kind == Kind::kNfkd) return Form::kNfkd;
  return std::nullopt;
}

bool apply_form(Form form, const TextView& text, Workspace& workspace, AlignedText& out) {
  const ortx::unicode::Normalizer& normalizer = unicode_tables::normalizer();
  if (normalizer.is_surely_normal(form, text.bytes)) return false;
  workspace.unicode_text.clear();
  if (text.origins) {
    workspace.unicode_sources.clear();
    normalizer.append(form, text.bytes, workspace.unicode_text, workspace.unicode_sources);
    for (uint32_t source : workspace.unicode_sources) out.origins.push(text.origins[source]);
  } else {
    normalizer.append(form, text.bytes, workspace.unicode_text);
  }
  out.bytes.append(workspace.unicode_text);
  return true;
}

std::string_view nmt(char32_t c, std::string_view same) {
  const bool is_space = c == '\t' || c == '\n' || c == '\f' || c == '\r' || c == 0x1680 ||
                        (c >= 0x200B && c <= 0x200F) || c == 0x2028 || c == 0x2029 || c == 0x2581 ||
                        c == 0xFEFF || c == 0xFFFD;
  if (is_space) return " ";
  return (c > 0 && c < 0x20) || c == 0x7F || c == 0x8F || c == 0x9F ? "" : same;
}

bool apply_step(Kind kind, const TextView& text, Workspace& workspace, AlignedText& out) {
  if (const auto form = form_of(kind)) return apply_form(*form, text, workspace, out);
  using namespace unicode_tables;
  const auto& all_properties = properties();
  const auto& lowercase = lower();
  for (size_t i = 0; i < text.bytes.size(); i += character_size(text.bytes[i])) {
    std::string_view result = text.bytes.substr(i, character_size(text.bytes[i]));
    const char32_t character = first_character(result);
    const uint16_t found = all_properties[character];
    const bool is_padded = kind == Kind::kBertPadChinese && found & kBertChinese;
    if (kind == Kind::kLowercase && !lowercase[character].empty()) result = lowercase[character];
    if (kind == Kind::kStripMarks && found & kCombiningMark) continue;
    if (kind == Kind::kBertStripMarks && found & kBertAccent) continue;
    if (kind == Kind::kBertCleanText && found & kBertControl) continue;
    if (kind == Kind::kBertCleanText && found & kWhitespace) result = " ";
    if (kind == Kind::kNmt) result = nmt(character, result);
    if (is_padded) out.put(" ", text.origin(i));
    out.put(result, text.origin(i));
    if (is_padded) out.put(" ", text.origin(i));
  }
  return true;
}

void apply_step(Kind kind, TextView& text, Workspace& workspace) {
  workspace.normalized.apply(text, [&](const TextView& source, AlignedText& out) {
    return apply_step(kind, source, workspace, out);
  });
}

}  // namespace

CharacterwiseSteps::CharacterwiseSteps(std::vector<Kind> kinds)
    : kinds_(std::move(kinds)),
      outcomes_(static_cast<Outcome*>(std::calloc(kRemembered, sizeof(Outcome))), std::free) {
  if (!outcomes_) throw std::bad_alloc();
}

void CharacterwiseSteps::normalize(TextView& text, Workspace& workspace) const {
  bool is_done = false;
  workspace.normalized.apply(text, [&](const TextView& source, AlignedText& out) {
    return is_done = normalize_from_memory(source, out);
  });
  if (is_done) return;
  for (Kind kind : kinds_) apply_step(kind, text, workspace);
}

bool CharacterwiseSteps::normalize_from_memory(const TextView& text, AlignedText& out) const {
  const char* const begin = text.bytes.data();
  const char* const end = begin + text.bytes.size();
  const Outcome* const outcomes = outcomes_.get();
  for (const char* at = begin; at < end;) {
    const char* const stop = at + std::min<ptrdiff_t>(end - at, 256);
    char* written = out.bytes.room((stop - at) * sizeof(Outcome));
    while (at < stop) {
      const size_t position = at - begin;
      const char32_t character = next_character(at);
      if (character >= kRemembered) return false;
      const Outcome& outcome = outcomes[character];
      Outcome::State state = outcome.state.load(std::memory_order_acquire);
      if (state != Outcome::kAlone) {
        if (state == Outcome::kUnknown) state = learn(character);
        if (state != Outcome::kAlone && state != Outcome::kAmongMarks) return false;
        if (state == Outcome::kAmongMarks && position > 0) {
          const char32_t before = last_character({begin, position});
          if (outcomes[before].ends_unsettled) return false;
        }
      }
      std::memcpy(written, outcome.bytes, sizeof outcome.bytes);
      written += outcome.size;
      if (text.origins) out.origins.fill(outcome.size, text.origins[position]);
    }
    out.bytes.end_at(written);
  }
  return true;
}

// A normal form looks no further than the character if it decomposes into one that is stable first.
// A decomposing form also leaves a mark in place unless another comes right before it.
CharacterwiseSteps::Outcome::State CharacterwiseSteps::learn(char32_t character) const {
  const ortx::unicode::Normalizer& normalizer = unicode_tables::normalizer();
  const std::string spelling = ortx::utf8::from_code_points({&character, 1});
  Workspace workspace;
  TextView text = {spelling, nullptr};
  Outcome::State state = Outcome::kAlone;
  bool ends_unsettled = false;
  for (Kind kind : kinds_) {
    if (const std::optional<Form> form = form_of(kind); form && text.bytes.empty()) {
      ends_unsettled = true;
    } else if (form) {
      const bool composes = form == Form::kNfc || form == Form::kNfkc;
      std::string parts;
      normalizer.append(form == Form::kNfc || form == Form::kNfd ? Form::kNfd : Form::kNfkd,
                        text.bytes, parts);
      if (!normalizer.is_stable(*form, first_character(parts))) {
        state = std::max(state, composes ? Outcome::kNeedsContext : Outcome::kAmongMarks);
      }
      ends_unsettled |= !normalizer.is_stable(*form, last_character(parts));
    }
    apply_step(kind, text, workspace);
  }

  Outcome& outcome = outcomes_[character];
  if (text.bytes.size() > sizeof outcome.bytes) state = Outcome::kNeedsContext;
  Outcome::State expected = Outcome::kUnknown;
  if (!outcome.state.compare_exchange_strong(expected, Outcome::kBeingWritten)) return expected;
  outcome.size = static_cast<uint8_t>(text.bytes.copy(outcome.bytes, sizeof outcome.bytes));
  outcome.ends_unsettled = ends_unsettled;
  outcome.state.store(state, std::memory_order_release);
  return state;
}

}  // namespace text
