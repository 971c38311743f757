#include "normalizer.h"

#include "byte_alphabet.h"
#include "precompiled.h"

namespace text {
namespace {

// As in tokenizers, a replacement takes the origin of the last character before the match's end.
bool replace(const Pattern& pattern, std::string_view replacement, const TextView& text,
             Workspace& workspace, AlignedText& out) {
  workspace.matches.clear();
  pattern.find_all(text.bytes, workspace.matchers, workspace.matches);
  if (workspace.matches.empty()) return false;
  size_t done = 0;
  for (const Range& match : workspace.matches) {
    out.keep(text, done, match.begin);
    out.put(replacement, match.end > 0 ? text.origin(match.end - 1) : Range{});
    check_growth(text.bytes.size(), out.bytes.size());
    done = match.end;
  }
  out.keep(text, done, text.bytes.size());
  return true;
}

}  // namespace

bool is_whitespace(char32_t character) {
  return unicode_tables::properties()[character] & unicode_tables::kWhitespace;
}

void spell_bytes(const TextView& text, AlignedText& out) {
  for (size_t i = 0; i < text.bytes.size(); ++i) {
    out.put(kByteAlphabet.spell(text.bytes[i]), text.origin(i));
  }
}

Normalizer::Normalizer(const std::vector<NormalizerStep>& steps) {
  for (size_t i = 0; i < steps.size(); ++i) {
    Stage& stage = stages_.emplace_back(Stage{steps[i]});
    if (steps[i].kind == NormalizerStep::kReplace) stage.pattern.emplace(steps[i].pattern);
    if (steps[i].kind == NormalizerStep::kPrecompiled) stage.map.emplace(steps[i].text);
    if (!steps[i].is_characterwise()) continue;
    std::vector<NormalizerStep::Kind> kinds = {steps[i].kind};
    while (i + 1 < steps.size() && steps[i + 1].is_characterwise())
      kinds.push_back(steps[++i].kind);
    stage.characterwise.emplace(kinds);
  }
}

bool Normalizer::normalize(TextView& text, bool continues, const CutRules& cuts,
                           Workspace& workspace) const {
  bool may_cut = cuts.may_cut_after(text.bytes);
  const size_t first_size = text.bytes.size();
  const auto rewrite = [&](auto&& body) { workspace.normalized.apply(text, body); };
  for (const Stage& stage : stages_) {
    if (text.bytes.empty()) break;
    const size_t size = text.bytes.size();
    switch (stage.step.kind) {
      case NormalizerStep::kStripLeft:
        if (!continues) text = text.part(range(prefix_size(text.bytes, is_whitespace), size));
        break;
      case NormalizerStep::kStripRight:
        text = text.part(range(0, size - suffix_size(text.bytes, is_whitespace)));
        break;
      case NormalizerStep::kPrepend:
        if (continues) break;
        rewrite([&](const TextView& source, AlignedText& out) {
          out.put(stage.step.text, source.origin(0));
          out.keep(source, 0, size);
          return true;
        });
        break;
      case NormalizerStep::kReplace:
        rewrite([&](const TextView& source, AlignedText& out) {
          return replace(*stage.pattern, stage.step.text, source, workspace, out);
        });
        break;
      case NormalizerStep::kByteLevel:
        rewrite([&](const TextView& source, AlignedText& out) {
          spell_bytes(source, out);
          return true;
        });
        break;
      case NormalizerStep::kPrecompiled:
        rewrite([&](const TextView& source, AlignedText& out) {
          const PrecompiledResult result = apply_precompiled(*stage.map, source, out);
          may_cut &= !result.slipped;
          return result.changed;
        });
        break;
      default:
        stage.characterwise->normalize(text, workspace);
    }
    check_growth(first_size, text.bytes.size());
    may_cut = may_cut && cuts.may_cut_after(text.bytes);
  }
  return may_cut;
}

std::string Normalizer::normalize(std::string_view text) const {
  Workspace workspace;
  TextView view = {text, nullptr};
  normalize(view, false, {}, workspace);
  return std::string(view.bytes);
}

}  // namespace text
