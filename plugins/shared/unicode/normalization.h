// The four normal forms of UAX #15. Bytes that are not UTF-8 pass through.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "code_point_map.h"

namespace ortx::unicode {

enum class Form : uint8_t { kNfc, kNfd, kNfkc, kNfkd };

struct Composition {
  char32_t first, second, composed;
};

// Hangul syllables are computed, and so absent from the mappings and compositions.
struct NormalizationTables {
  // The combining class, plus 0x100 << Form for each form whose quick check does not say "yes".
  Span<Run> properties;
  Span<MappingRun> canonical;      // Full decompositions.
  Span<MappingRun> compatibility;  // Only those that differ from the canonical ones.
  Span<Composition> compositions;  // Sorted.
};

class Normalizer {
 public:
  explicit Normalizer(const NormalizationTables& tables);

  // The quick check: true means that `text` is in this form, false that it may not be.
  bool is_surely_normal(Form form, std::string_view text) const;

  void append(Form form, std::string_view text, std::string& out) const;

  // Also appends to `sources`, for each byte appended to `out`, the offset in `text` of the
  // character whose alignment Hugging Face's tokenizers gives to that byte.
  void append(Form form, std::string_view text, std::string& out,
              std::vector<uint32_t>& sources) const;

  // Whether this form leaves the character alone and lets nothing before it affect it.
  bool is_stable(Form form, char32_t code_point) const {
    return !(properties_[code_point] & (0xFF | may_change(form)));
  }

 private:
  struct Character;
  struct Segment {
    size_t begin, end;
  };

  static constexpr unsigned may_change(Form form) { return 0x100u << static_cast<int>(form); }

  Segment next_unsure_segment(Form form, std::string_view text, size_t from) const;
  void decompose(Form form, std::string_view segment, std::vector<Character>& characters) const;
  void compose(std::vector<Character>& characters) const;
  char32_t compose_pair(char32_t first, char32_t second) const;
  void normalize(Form form, std::string_view text, std::string& out,
                 std::vector<uint32_t>* sources) const;

  CodePointMap<uint16_t> properties_;
  Mapping canonical_, compatibility_;
  Span<Composition> compositions_;
};

}  // namespace ortx::unicode
