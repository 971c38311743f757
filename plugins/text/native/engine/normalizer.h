// The normalisers of tokenizers, in sequence.
#pragma once

#include <optional>
#include <vector>

#include "character_map.h"
#include "characterwise.h"
#include "cut_rules.h"
#include "workspace.h"

namespace text {

class Normalizer {
 public:
  explicit Normalizer(const std::vector<NormalizerStep>& steps);

  bool empty() const { return stages_.empty(); }

  // With `continues`, the text is a later part of what is normalised. Returns whether the next
  // part may be normalised by itself too.
  bool normalize(TextView& text, bool continues, const CutRules& cuts, Workspace& workspace) const;

  // Of a whole text.
  std::string normalize(std::string_view text) const;

 private:
  struct Stage {
    const NormalizerStep& step;
    std::optional<CharacterwiseSteps> characterwise = {};
    std::optional<Pattern> pattern = {};
    std::optional<CharacterMap> map = {};
  };

  std::vector<Stage> stages_;
};

bool is_whitespace(char32_t character);

// Appends `text` in GPT-2's byte alphabet.
void spell_bytes(const TextView& text, AlignedText& out);

}  // namespace text
