#include "shape_rule.h"

#include <algorithm>

namespace ortx::host {
namespace {

using Dimensions = std::vector<Dimension>;

Dimension broadcast(const Dimension& a, const Dimension& b) {
  if (a.size == 1) return b;
  if (b.size == 1) return a;
  if (a.size >= 0) return a;
  if (b.size >= 0 || a.symbol == b.symbol) return b;
  return {};
}

Dimensions broadcast(Dimensions a, Dimensions b) {
  if (a.size() < b.size()) a.swap(b);
  const auto aligned = a.end() - b.size();
  std::transform(aligned, a.end(), b.begin(), aligned,
                 [](const Dimension& x, const Dimension& y) { return broadcast(x, y); });
  return a;
}

PartialShape axis_plus(const Dimensions& shape, int64_t axis, int64_t offset) {
  const int64_t rank = shape.size();
  if (axis < -rank || axis >= rank) return Dimensions(1);
  const Dimension& dimension = shape[axis < 0 ? axis + rank : axis];
  if (offset == 0) return Dimensions{dimension};
  int64_t size;
  if (dimension.size < 0 || __builtin_add_overflow(dimension.size, offset, &size)) size = -1;
  return Dimensions{{size, ""}};
}

Dimensions slice(const Dimensions& shape, int64_t start, int64_t stop) {
  const int64_t rank = shape.size();
  const auto clamp = [rank](int64_t i) {
    return std::clamp<int64_t>(i < 0 ? i + rank : i, 0, rank);
  };
  return {shape.begin() + clamp(start), shape.begin() + std::max(clamp(start), clamp(stop))};
}

PartialShape apply_term(const ortxp_shape_term& term, const std::vector<PartialShape>& inputs) {
  if (term.kind == ORTXP_DIM_UNKNOWN) return Dimensions(1);
  if (term.kind == ORTXP_DIM_CONSTANT) return Dimensions{{term.a, ""}};
  const auto input = [&](size_t i) { return i < inputs.size() ? inputs[i] : std::nullopt; };
  const PartialShape shape = input(term.input);
  if (term.kind == ORTXP_DIM_AXIS) return shape ? axis_plus(*shape, term.a, term.b) : Dimensions(1);
  if (!shape) return std::nullopt;
  if (term.kind == ORTXP_DIM_SLICE) return slice(*shape, term.a, term.b);
  const PartialShape other = input(term.a);
  return other ? PartialShape(broadcast(*shape, *other)) : std::nullopt;
}

}  // namespace

PartialShape apply_shape_rule(const ShapeRule& rule, const std::vector<PartialShape>& inputs) {
  if (rule.empty()) return std::nullopt;
  Dimensions shape;
  for (const ortxp_shape_term& term : rule) {
    const PartialShape part = apply_term(term, inputs);
    if (!part) return std::nullopt;
    shape.insert(shape.end(), part->begin(), part->end());
  }
  return shape;
}

}  // namespace ortx::host
