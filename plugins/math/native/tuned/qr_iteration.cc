#include "qr_iteration.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace tuned::INSTRUCTION_SET {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
// Far below rounding error, yet large enough for fourth powers not to underflow.
constexpr double kNegligible = kEpsilon * kEpsilon;
constexpr int64_t kSweepsPerValue = 30;
constexpr size_t kMaxPending = 16384;
constexpr int64_t kBandRows = 32;

using Four = double __attribute__((vector_size(32)));
struct alignas(64) BandColumn {
  Four fours[kBandRows / 4];
};

// The rotation that turns (x, y) into (length, 0).
struct Givens {
  double c = 1, s = 0, length;

  Givens(double x, double y) : length(std::sqrt(x * x + y * y)) {
    if (length < 1e-140) length = std::hypot(x, y);
    if (length < std::numeric_limits<double>::min()) return;
    c = x / length;
    s = y / length;
  }

  void apply(double& x, double& y) const {
    const double turned = c * x + s * y;
    y = c * y - s * x;
    x = turned;
  }
};

// Wilkinson's shift: the eigenvalue of [[a, b], [b, c]] that is nearer to c.
double nearer_eigenvalue(double a, double b, double c) {
  const double half = (a - c) / 2;
  return c - b * b / (half + std::copysign(std::sqrt(half * half + b * b), half));
}

// Calls sweep(first, last) on the last block that still has entries beside its diagonal, until
// there is none.
template <typename Sweep>
bool iterate(const double* d, double* e, int64_t size, const Sweep& sweep) {
  int64_t sweeps_left = kSweepsPerValue * size;
  for (int64_t last = size - 1; last > 0;) {
    int64_t first = last;
    while (first > 0 && std::abs(e[first - 1]) > kNegligible + kEpsilon * (std::abs(d[first - 1]) +
                                                                           std::abs(d[first]))) {
      --first;
    }
    if (first > 0) e[first - 1] = 0;
    if (first == last) {
      --last;
    } else if (sweeps_left-- > 0) {
      sweep(first, last);
    } else {
      return false;
    }
  }
  return true;
}

// A shifted sweep can't pass a zero on a bidiagonal's diagonal. This clears the entry beside it.
void split_at_zero(double* d, double* e, int64_t first, int64_t zero, int64_t last, Rotations& left,
                   Rotations& right) {
  const bool along_row = zero < last;
  double stray = 0;
  std::swap(stray, e[along_row ? zero : zero - 1]);
  d[zero] = 0;
  for (int64_t step = along_row ? 1 : -1, k = zero + step; first <= k && k <= last; k += step) {
    const Givens turn(d[k], stray);
    (along_row ? left : right).add(k, zero, turn.c, turn.s);
    d[k] = turn.length;
    stray = 0;
    if (k != (along_row ? last : first)) turn.apply(e[along_row ? k : k - 1], stray);
  }
}

}  // namespace

Rotations::Rotations(const Split& split, double* matrix, int64_t size)
    : split_(split), matrix_(matrix), size_(size) {
  if (matrix) pending_.reserve(std::min<size_t>(kMaxPending, 2 * size * size));
}

void Rotations::add(int64_t first, int64_t second, double c, double s) {
  if (!matrix_) return;
  pending_.push_back({static_cast<int32_t>(first), static_cast<int32_t>(second), c, s});
  if (pending_.size() == kMaxPending) flush();
}

void Rotations::flush() {
  if (pending_.empty()) return;
  split_(size_, kBandRows, [this](int64_t begin, int64_t end) {
    std::vector<BandColumn> band(size_);
    const size_t bytes = (end - begin) * sizeof(double);
    for (int64_t i = 0; i < size_; ++i) std::memcpy(&band[i], matrix_ + i * size_ + begin, bytes);
    // In a sweep, one rotation's second column is the next one's first, and stays in registers.
    for (const Rotation *next = pending_.data(), *last = next + pending_.size(); next < last;) {
      int32_t held = next->first;
      Four carried[kBandRows / 4];
#pragma GCC unroll 8
      for (int i = 0; i < kBandRows / 4; ++i) carried[i] = band[held].fours[i];
      for (; next < last && next->first == held; held = next++->second) {
        const double c = next->c, s = next->s;
        Four *first = band[held].fours, *second = band[next->second].fours;
#pragma GCC unroll 8
        for (int i = 0; i < kBandRows / 4; ++i) {
          const Four other = second[i];
          first[i] = c * carried[i] + s * other;
          carried[i] = c * other - s * carried[i];
        }
      }
#pragma GCC unroll 8
      for (int i = 0; i < kBandRows / 4; ++i) band[held].fours[i] = carried[i];
    }
    for (int64_t i = 0; i < size_; ++i) std::memcpy(matrix_ + i * size_ + begin, &band[i], bytes);
  });
  pending_.clear();
}

bool diagonalize_tridiagonal(double* d, double* e, int64_t size, Rotations vectors) {
  const bool converged = iterate(d, e, size, [&](int64_t first, int64_t last) {
    double x = d[first] - nearer_eigenvalue(d[last - 1], e[last - 1], d[last]), bulge = e[first];
    for (int64_t k = first; k < last; ++k) {
      const Givens turn(x, bulge);
      vectors.add(k, k + 1, turn.c, turn.s);
      if (k > first) e[k - 1] = turn.length;
      const double mixed = turn.s * (d[k + 1] - d[k]) + 2 * turn.c * e[k];
      d[k] += turn.s * mixed;
      d[k + 1] -= turn.s * mixed;
      x = e[k] = turn.c * mixed - e[k];
      if (k + 1 == last) break;
      bulge = turn.s * e[k + 1];
      e[k + 1] *= turn.c;
    }
  });
  vectors.flush();
  return converged;
}

bool diagonalize_bidiagonal(double* d, double* e, int64_t size, Rotations left, Rotations right) {
  const bool converged = iterate(d, e, size, [&](int64_t first, int64_t last) {
    for (int64_t k = first; k <= last; ++k) {
      if (std::abs(d[k]) <= kNegligible) return split_at_zero(d, e, first, k, last, left, right);
    }
    const double above = last - 1 > first ? e[last - 2] : 0;
    const double shift =
        nearer_eigenvalue(d[last - 1] * d[last - 1] + above * above, d[last - 1] * e[last - 1],
                          d[last] * d[last] + e[last - 1] * e[last - 1]);
    double x = d[first] * d[first] - shift, bulge = d[first] * e[first];
    for (int64_t k = first; k < last; ++k) {
      const Givens columns(x, bulge);
      right.add(k, k + 1, columns.c, columns.s);
      if (k > first) e[k - 1] = columns.length;
      columns.apply(d[k], e[k]);
      const Givens rows(d[k], columns.s * d[k + 1]);
      left.add(k, k + 1, rows.c, rows.s);
      d[k] = rows.length;
      d[k + 1] *= columns.c;
      rows.apply(e[k], d[k + 1]);
      if (k + 1 == last) break;
      x = e[k];
      bulge = rows.s * e[k + 1];
      e[k + 1] *= rows.c;
    }
  });
  left.flush();
  right.flush();
  return converged;
}

}  // namespace tuned::INSTRUCTION_SET
