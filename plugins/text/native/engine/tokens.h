// What encoding produces.
#pragma once

#include <cstdint>

#include "buffer.h"
#include "characters.h"

namespace text {

struct Place {
  Range range;
  // Of the token's own spelling, for post-processors that trim offsets.
  uint32_t leading_spaces, trailing_spaces;
};

struct Tokens {
  void add(uint32_t id, Range range) {
    ids.push(id);
    if (with_places) places.push({range, 0, 0});
  }
  void truncate(size_t size) {
    ids.truncate(size);
    if (with_places) places.truncate(size);
  }
  size_t size() const { return ids.size(); }

  bool with_places = false;
  Buffer<uint32_t> ids;
  Buffer<Place> places;
};

}  // namespace text
