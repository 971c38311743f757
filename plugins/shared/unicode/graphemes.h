// Extended grapheme clusters, as in UAX #29.
#pragma once

#include <cstdint>
#include <string_view>

#include "code_point_map.h"

namespace ortx::unicode {

// Grapheme_Cluster_Break, refined by Extended_Pictographic and Indic_Conjunct_Break.
enum class GraphemeClass : uint8_t {
  kOther,
  kControl,
  kPrepend,
  kRegionalIndicator,
  kPictographic,
  kConsonant,
  kLead,
  kVowel,
  kTrail,
  kOpenSyllable,
  kClosedSyllable,
  // The rest attach to the character before them.
  kSpacingMark,
  kJoiner,
  kNonJoiner,
  kExtend,
  kLinker,
};

// The end of the cluster that starts at `begin`, which must be inside the text.
size_t grapheme_end(const CodePointMap<GraphemeClass>& classes, std::string_view text,
                    size_t begin);

}  // namespace ortx::unicode
