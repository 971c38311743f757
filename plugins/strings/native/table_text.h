// Reading the `map` attribute. The views point into the text that was read.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace strings {

struct Entries {
  std::vector<std::string_view> keys, values;
};

// At least one entry; all vectors have one length, which is not 0.
struct VectorEntries {
  std::vector<std::string_view> keys;
  std::vector<int64_t> vectors;  // `width` integers for each key.
  size_t width = 0;
};

Entries read_entries(std::string_view table);
std::vector<int64_t> read_vector(std::string_view text);
VectorEntries read_vector_entries(std::string_view table);

}  // namespace strings
