#include "graphemes.h"

#include <ortx/utf8.h>

namespace ortx::unicode {
namespace {

using Class = GraphemeClass;

bool continues_syllable(Class last, Class next) {
  if (last == Class::kLead) {
    return next >= Class::kLead && next <= Class::kClosedSyllable && next != Class::kTrail;
  }
  if (last == Class::kVowel || last == Class::kOpenSyllable) {
    return next == Class::kVowel || next == Class::kTrail;
  }
  return (last == Class::kTrail || last == Class::kClosedSyllable) && next == Class::kTrail;
}

// What the cluster so far lets follow it.
class Cluster {
 public:
  bool accepts(Class next) const {
    if (last_ == Class::kControl || next == Class::kControl) return false;
    if (next >= Class::kSpacingMark || last_ == Class::kPrepend) return true;
    if (next == Class::kConsonant) return in_conjunct_ && linked_;
    if (next == Class::kPictographic) return in_emoji_ && last_ == Class::kJoiner;
    if (next == Class::kRegionalIndicator) return half_flag_;
    return continues_syllable(last_, next);
  }

  void add(Class next) {
    const bool extends = next >= Class::kJoiner;
    in_emoji_ = next == Class::kPictographic || (in_emoji_ && extends && last_ != Class::kJoiner);
    in_conjunct_ =
        next == Class::kConsonant || (in_conjunct_ && extends && next != Class::kNonJoiner);
    linked_ = next == Class::kLinker || (linked_ && extends);
    half_flag_ = next == Class::kRegionalIndicator && !half_flag_;
    last_ = next;
  }

 private:
  Class last_ = Class::kOther;
  bool in_emoji_ = false, in_conjunct_ = false, linked_ = false, half_flag_ = false;
};

}  // namespace

size_t grapheme_end(const CodePointMap<GraphemeClass>& classes, std::string_view text,
                    size_t begin) {
  if (text.substr(begin, 2) == "\r\n") return begin + 2;
  Cluster cluster;
  size_t end = begin;
  while (end < text.size()) {
    const utf8::Decoded next = utf8::decode(text, end);
    const Class next_class = classes[next.code_point];
    if (end > begin && !cluster.accepts(next_class)) break;
    cluster.add(next_class);
    end += next.size;
  }
  return end;
}

}  // namespace ortx::unicode
