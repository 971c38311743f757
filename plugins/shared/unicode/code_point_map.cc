#include "code_point_map.h"

#include <ortx/utf8.h>

namespace ortx::unicode {

std::vector<Run> Mapping::fill_pool(Span<MappingRun> runs) {
  std::vector<Run> places{{0, 0}};
  for (const MappingRun& run : runs) {
    std::u32string replacement = run.replacement;
    for (char32_t i = 0; i < run.count; ++i, replacement.back() += run.stride) {
      const size_t offset = pool_.size();
      for (char32_t code_point : replacement) utf8::append(pool_, code_point);
      const char32_t key = run.first + i * run.stride;
      places.push_back({key, static_cast<uint32_t>(offset << 8 | (pool_.size() - offset))});
      places.push_back({key + 1, 0});
    }
  }
  pool_.append(kPadding, '\0');
  return places;
}

}  // namespace ortx::unicode
