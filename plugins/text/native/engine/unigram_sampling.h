// Drawing a random path through a lattice, with a weight of exp(alpha * its score).
#pragma once

#include <vector>

#include "model.h"

namespace text {

struct LatticeEdge {
  uint32_t begin, id;
  double score;
};

// The edges that end at each position. Every position but 0 has one.
using EdgesByEnd = std::vector<std::vector<LatticeEdge>>;

// Returns the path's edges, last first.
std::vector<LatticeEdge> sample_path(const EdgesByEnd& edges, const Sampling& sampling);

}  // namespace text
