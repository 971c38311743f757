// Applies a declared shape rule to what is known of the inputs' shapes.
#pragma once

#include "schema.h"

namespace ortx::host {

struct Dimension {
  int64_t size = -1;  // Negative if unknown.
  std::string symbol;
};

// Empty if even the rank is unknown.
using PartialShape = std::optional<std::vector<Dimension>>;

PartialShape apply_shape_rule(const ShapeRule& rule, const std::vector<PartialShape>& inputs);

}  // namespace ortx::host
