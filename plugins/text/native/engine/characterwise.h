// The normalisers that treat each character, with its combining marks, by itself.
#pragma once

#include <atomic>
#include <vector>

#include "workspace.h"

namespace text {

// Several such steps in a row. What they make of each character together is remembered, so that
// most texts take one pass however many steps there are.
class CharacterwiseSteps {
 public:
  explicit CharacterwiseSteps(std::vector<NormalizerStep::Kind> kinds);

  void normalize(TextView& text, Workspace& workspace) const;

 private:
  static constexpr char32_t kRemembered = 0x10000;

  // What a character becomes: 16 bytes, so that it is copied without a loop.
  struct Outcome {
    enum State : uint8_t { kUnknown, kBeingWritten, kAlone, kAmongMarks, kNeedsContext };
    char bytes[13];
    bool ends_unsettled;  // A mark after it might be reordered into it.
    uint8_t size;
    std::atomic<State> state;
  };

  bool normalize_from_memory(const TextView& text, AlignedText& out) const;
  Outcome::State learn(char32_t character) const;

  std::vector<NormalizerStep::Kind> kinds_;
  std::unique_ptr<Outcome[], void (*)(void*)> outcomes_;
};

}  // namespace text
