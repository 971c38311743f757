#include "casing.h"

#include <ortx/utf8.h>

#include <cstring>

#include "ascii.h"

namespace ortx::unicode {
namespace {

constexpr char32_t kCapitalSigma = 0x3A3;
constexpr std::string_view kFinalSigma = "\u03C2";
constexpr Run kNoContexts{0, 0};

}  // namespace

CaseMapper::CaseMapper(Span<MappingRun> mapping, Span<Run> sigma_contexts)
    : mapping_(mapping),
      first_ascii_letter_(mapping_['A'].empty() ? 'a' : 'A'),
      contextual_(sigma_contexts.empty() ? kCodePointCount : kCapitalSigma),
      sigma_contexts_(sigma_contexts.empty() ? Span<Run>(&kNoContexts, 1) : sigma_contexts) {}

// Each run of ignorable characters is read at most twice, since Σ itself ends a run.
bool CaseMapper::is_final_sigma(std::string_view text, size_t position) const {
  SigmaContext before = SigmaContext::kIgnorable;
  for (size_t end = position; end > 0 && before == SigmaContext::kIgnorable;) {
    size_t start = end - 1;
    while (start > 0 && end - start < 4 && utf8::is_continuation(text[start])) --start;
    const utf8::Decoded previous = utf8::decode(text, start);
    if (start + previous.size != end) return false;
    before = sigma_contexts_[previous.code_point];
    end = start;
  }
  if (before != SigmaContext::kCased) return false;
  SigmaContext after = SigmaContext::kIgnorable;
  for (size_t i = position + 2; i < text.size() && after == SigmaContext::kIgnorable;) {
    const utf8::Decoded next = utf8::decode(text, i);
    after = sigma_contexts_[next.code_point];
    i += next.size;
  }
  return after != SigmaContext::kCased;
}

size_t CaseMapper::apply(std::string_view text, char* const out) const {
  char* to = out;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at < end;) {
    const bool has_word = end - at >= 8;
    if (has_word && static_cast<uint8_t>(*at) < 0x80) {
      const uint64_t word = flip_ascii_case(load_word(at), first_ascii_letter_);
      std::memcpy(to, &word, 8);
      // A branch, so that in ASCII text the next load need not wait for this one.
      const size_t size = __builtin_expect(word & kHighBits, 0) ? leading_ascii(word) : 8;
      at += size;
      to += size;
      continue;
    }
    const utf8::Decoded next = utf8::decode(at, end);
    const std::string_view mapped = mapping_[next.code_point];
    const char* source = mapped.empty() ? at : mapped.data();
    const size_t size = mapped.empty() ? next.size : mapped.size();
    if (has_word) {
      std::memcpy(to, source, 8);  // No case mapping is longer.
    } else {
      for (size_t i = 0; i < size; ++i) to[i] = source[i];
    }
    if (next.code_point == contextual_ && is_final_sigma(text, at - text.data())) {
      kFinalSigma.copy(to, kFinalSigma.size());
    }
    at += next.size;
    to += size;
  }
  return to - out;
}

void CaseMapper::append(std::string_view text, std::string& out) const {
  const size_t start = out.size();
  out.resize(start + capacity(text.size()));
  out.resize(start + apply(text, out.data() + start));
}

}  // namespace ortx::unicode
