// Diagonalises tridiagonal and bidiagonal matrices by the implicitly shifted QR iteration (Golub
// and Van Loan, Matrix Computations, 8.3 and 8.6).
//
// Eigen 3.4 does everything before and after this step. Its own BDCSVD gives NaN or vectors that
// are not orthogonal for some matrices of low rank, such as 34 x 34 ones, and its JacobiSVD and
// SelfAdjointEigenSolver are several times slower than LAPACK.
#pragma once

#include <cstdint>
#include <vector>

#include "split.h"

namespace tuned::INSTRUCTION_SET {

// Applies plane rotations to the columns of a square, column-major matrix. It gathers many first,
// so that each band of rows takes them all while it is in the cache of one thread.
class Rotations {
 public:
  // With no `matrix`, rotations are dropped.
  Rotations(const Split& split, double* matrix, int64_t size);

  // Columns (first, second) become (c * first + s * second, c * second - s * first).
  void add(int64_t first, int64_t second, double c, double s);
  void flush();

 private:
  struct Rotation {
    int32_t first, second;
    double c, s;
  };

  const Split& split_;
  double* matrix_;
  int64_t size_;
  std::vector<Rotation> pending_;
};

// Both leave the values, unsorted and of either sign, in `diagonal`; `beside` has size - 1 entries.
// The matrix must be scaled to a norm near 1. They return false if the iteration doesn't converge.
bool diagonalize_tridiagonal(double* diagonal, double* beside, int64_t size, Rotations vectors);
bool diagonalize_bidiagonal(double* diagonal, double* beside, int64_t size, Rotations left,
                            Rotations right);

}  // namespace tuned::INSTRUCTION_SET
