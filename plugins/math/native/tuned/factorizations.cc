// One file for all of them, because most of Eigen's compile time is in the parts that they share.
#include "factorizations.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <Eigen/QR>
#include <Eigen/SVD>
#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>

#include "qr_iteration.h"

namespace tuned::INSTRUCTION_SET {
namespace {

using Eigen::Index;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using Lu = Eigen::PartialPivLU<Matrix>;

// linear_algebra.py explains these four, and must agree.
constexpr double kSingularCondition = 1e15;
constexpr double kCancelledPivot = 1e-14;
constexpr double kNearlyLargest = 0.999;
constexpr double kNoise = 1e-12;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr Index kColumnsPerTask = 80;
constexpr Index kSmall = 8;

template <typename Real>
using RowMajor = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <typename Real>
auto elements(MatrixIn view) {
  return RowMajor<Real>::Map(static_cast<const Real*>(view.data), view.rows, view.columns);
}

template <typename Real>
auto elements(MatrixOut view) {
  return RowMajor<Real>::Map(static_cast<Real*>(view.data), view.rows, view.columns);
}

template <typename Destination>
void load_into(Destination& matrix, MatrixIn view) {
  if (view.is_double) {
    matrix = elements<double>(view);
  } else {
    matrix = elements<float>(view).cast<double>();
  }
}

Matrix load(MatrixIn view) {
  Matrix matrix;
  load_into(matrix, view);
  return matrix;
}

// The lower triangle of the result holds the chosen triangle of `view`; the rest is zero.
Matrix load_triangle(MatrixIn view, bool upper) {
  Matrix matrix = load(view);
  if (upper) matrix.transposeInPlace();
  matrix.triangularView<Eigen::StrictlyUpper>().setZero();
  return matrix;
}

template <typename Expression>
void store(const Expression& matrix, MatrixOut view) {
  if (!view.data) return;
  if (view.is_double) {
    elements<double>(view) = matrix;
  } else {
    elements<float>(view) = matrix.template cast<float>();
  }
}

// Eigen's allFinite() is not vectorised.
template <typename Expression>
bool is_finite(const Expression& matrix) {
  return (matrix * 0.0).sum() == 0;
}

bool store_nan(std::initializer_list<MatrixOut> views) {
  for (MatrixOut view : views) store(Matrix::Constant(view.rows, view.columns, kNan), view);
  return true;
}

// Replaces a block of columns x by (LU)^-1 x. Its rows above `first_nonzero` must be zero.
void substitute(const Lu& lu, Eigen::Ref<Matrix> x, Index first_nonzero) {
  const Index rest = lu.rows() - first_nonzero;
  const Matrix& factors = lu.matrixLU();
  factors.bottomRightCorner(rest, rest)
      .triangularView<Eigen::UnitLower>()
      .solveInPlace(x.bottomRows(rest));
  factors.triangularView<Eigen::Upper>().solveInPlace(x);
}

Matrix invert(const Split& split, const Lu& lu) {
  Matrix x = Matrix::Identity(lu.rows(), lu.rows());
  split(lu.rows(), kColumnsPerTask,
        [&](Index begin, Index end) { substitute(lu, x.middleCols(begin, end - begin), begin); });
  return x * lu.permutationP();
}

template <typename Square>
bool is_regular(const Square& a, const Square& inverse) {
  return a.cwiseProduct(inverse.transpose()).cwiseAbs().sum() < kSingularCondition;
}

// Gauss-Jordan elimination on the stack. At this size, setting up Eigen's solver costs more.
bool invert_small(MatrixIn a, MatrixOut result) {
  const Index size = a.rows;
  Eigen::Matrix<double, kSmall, 2 * kSmall, Eigen::RowMajor> both;
  both.setZero();
  auto left = both.block(0, 0, size, size), right = both.block(0, kSmall, size, size);
  load_into(left, a);
  if (!is_finite(left)) return store_nan({result});
  right.diagonal().setOnes();
  auto before = both;
  for (Index k = 0, below; k < size; ++k) {
    left.col(k).tail(size - k).cwiseAbs().maxCoeff(&below);
    const auto pivot_row = (both.row(k + below) / both(k + below, k)).eval();
    both.row(k + below) = both.row(k);
    for (Index row = 0; row < size; ++row) both.row(row) -= both(row, k) * pivot_row;
    both.row(k) = pivot_row;
  }
  store(right, result);
  return is_regular(before.block(0, 0, size, size), right);
}

// Householder reflections as Eigen packs them: number i lies in column i, from row i + shift on.
struct Reflections {
  const Matrix& packed;
  const Vector coefficients;
  const Index shift;

  // Their product times `x`, to which rows of zeros are added as needed.
  Matrix times(const Split& split, const Matrix& x, bool is_identity = false) const {
    Matrix product = Matrix::Zero(packed.rows(), x.cols());
    product.topRows(x.rows()) = x;
    // For a 1 x 1 matrix Eigen keeps a coefficient that belongs to no reflection.
    const Index count = std::min(coefficients.size(), packed.rows() - shift);
    split(x.cols(), kColumnsPerTask, [&](Index begin, Index end) {
      // Later reflections leave these columns of the identity alone.
      const Index needed = is_identity ? std::min(end, count) : count;
      auto block = product.middleCols(begin, end - begin);
      Eigen::householderSequence(packed, coefficients)
          .setShift(shift)
          .setLength(needed)
          .applyThisOnTheLeft(block);
    });
    return product;
  }
};

Matrix orthogonal_factor(const Split& split, const Eigen::HouseholderQR<Matrix>& qr,
                         Index columns) {
  return Reflections{qr.matrixQR(), qr.hCoeffs(), 0}.times(
      split, Matrix::Identity(columns, columns), /*is_identity=*/true);
}

// Divides `matrix` by the size of its largest entry, and returns that.
double normalize(Matrix& matrix) {
  const double largest = matrix.cwiseAbs().maxCoeff();
  if (largest > 0) matrix /= largest;
  return largest;
}

// Sorts `values` in ascending order, and the columns of each matrix with them.
void sort_columns(Vector& values, std::initializer_list<Matrix*> matrices) {
  for (Index i = 0, least; i + 1 < values.size(); ++i) {
    values.tail(values.size() - i).minCoeff(&least);
    std::swap(values[i], values[i + least]);
    for (Matrix* matrix : matrices) {
      if (matrix->size() && least) matrix->col(i).swap(matrix->col(i + least));
    }
  }
}

// The sign of the first of the largest entries of a column.
double leading_sign(const Matrix& vectors, Index column) {
  const double large = kNearlyLargest * vectors.col(column).cwiseAbs().maxCoeff();
  Index row = 0;
  while (std::abs(vectors(row, column)) < large) ++row;
  return vectors(row, column) < 0 ? -1 : 1;
}

// Makes the leading sign of each column positive, from column `first` on.
void orient(Matrix& vectors, Index first) {
  for (Index i = first; i < vectors.cols(); ++i) vectors.col(i) *= leading_sign(vectors, i);
}

// Adds orthonormal columns to `basis` until it has `columns`, the same ones as the fallback does.
void complete(const Split& split, Matrix& basis, Index columns) {
  if (basis.cols() == columns) return;
  Matrix all = orthogonal_factor(split, Eigen::HouseholderQR<Matrix>(basis), columns);
  all.leftCols(basis.cols()) = basis;
  orient(all, basis.cols());
  basis.swap(all);
}

class WithEigen final : public Factorizations {
  bool inverse(const Split& split, MatrixIn a, MatrixOut result) const override {
    if (a.rows <= kSmall) return invert_small(a, result);
    const Matrix matrix = load(a);
    if (!is_finite(matrix)) return store_nan({result});
    const Matrix inverse = invert(split, Lu(matrix));
    store(inverse, result);
    return is_regular(matrix, inverse);
  }

  bool solve(const Split& split, MatrixIn a, MatrixIn b, MatrixOut x) const override {
    const Matrix matrix = load(a);
    if (!is_finite(matrix)) return store_nan({x});
    const Lu lu(matrix);
    // The full test is worth its cost only if solving magnifies a vector with no pattern in it.
    const auto irregular = [](Index i) {
      return std::sqrt(i + 0.3) - std::floor(std::sqrt(i + 0.3));
    };
    const Vector probe = lu.solve(Vector::NullaryExpr(a.rows, irregular));
    const bool is_tame = (probe.array().abs() * matrix.cwiseAbs().maxCoeff() < 1e6).all();
    if (!is_tame && !is_regular(matrix, invert(split, lu))) return false;
    Matrix solution = lu.permutationP() * load(b);
    for (auto column : solution.colwise()) {
      if (!is_finite(column)) column.setConstant(kNan);
    }
    split(b.columns, kColumnsPerTask, [&](Index begin, Index end) {
      substitute(lu, solution.middleCols(begin, end - begin), 0);
    });
    store(solution, x);
    return true;
  }

  bool cholesky(MatrixIn a, bool upper, MatrixOut factor) const override {
    Matrix matrix = load_triangle(a, upper);
    if (!is_finite(matrix)) return store_nan({factor});
    const Vector diagonal = matrix.diagonal();
    if (Eigen::LLT<Eigen::Ref<Matrix>>(matrix).info() != Eigen::Success) return false;
    if (upper) matrix.transposeInPlace();
    store(matrix, factor);
    return (matrix.diagonal().array().square() > kCancelledPivot * diagonal.array()).all();
  }

  void qr(const Split& split, MatrixIn a, MatrixOut q, MatrixOut r) const override {
    Matrix matrix = load(a);
    if (!is_finite(matrix)) {
      store_nan({q, r});
      return;
    }
    // Eigen squares the entries of a column, which must neither overflow nor vanish.
    Vector scales(a.columns);
    for (Index column = 0; column < a.columns; ++column) {
      const double largest = matrix.col(column).cwiseAbs().maxCoeff();
      scales[column] = largest > 1e100 || (largest < 1e-100 && largest > 0) ? largest : 1;
      if (scales[column] != 1) matrix.col(column) /= largest;
    }
    const Eigen::HouseholderQR<Matrix> qr(matrix);
    Matrix basis = orthogonal_factor(split, qr, q.columns);
    matrix = qr.matrixQR().topRows(r.rows).triangularView<Eigen::Upper>();
    const Index pivots = qr.hCoeffs().size();
    Vector signs = Vector::Ones(r.rows);
    for (Index i = 0; i < pivots; ++i) {
      const bool is_noise = std::abs(matrix(i, i)) <= kNoise * matrix.col(i).cwiseAbs().maxCoeff();
      signs[i] = is_noise ? leading_sign(basis, i) : std::copysign(1.0, matrix(i, i));
      basis.col(i) *= signs[i];
    }
    orient(basis, pivots);
    matrix = signs.asDiagonal() * matrix * scales.asDiagonal();
    matrix.diagonal() = matrix.diagonal().cwiseAbs();
    matrix.triangularView<Eigen::StrictlyLower>().setZero();  // Not -0.
    store(basis, q);
    store(matrix, r);
  }

  bool svd(const Split& split, MatrixIn a, MatrixOut u, MatrixOut s, MatrixOut vh) const override {
    Matrix matrix = load(a);
    if (!is_finite(matrix)) return store_nan({u, s, vh});
    const double scale = normalize(matrix);
    const bool is_wide = a.rows < a.columns, with_vectors = u.data || vh.data;
    if (is_wide) matrix.transposeInPlace();
    const Index size = matrix.cols(), order = with_vectors ? size : 0;

    const Eigen::internal::UpperBidiagonalization<Matrix> reduced(matrix);
    // In band storage, row 1 is the diagonal, and row 0 lies above it from the second column on.
    const auto& band = reduced.bidiagonal().coeffs();
    Vector values = band.row(1), beside = band.row(0).tail(size - 1);
    Matrix left = Matrix::Identity(order, order), right = left;
    if (!diagonalize_bidiagonal(values.data(), beside.data(), size, {split, left.data(), order},
                                {split, right.data(), order})) {
      return false;
    }
    for (Index i = 0; i < order; ++i) {
      if (values[i] < 0) right.col(i) *= -1;
    }
    values = -values.cwiseAbs();  // To sort them in descending order.
    sort_columns(values, {&left, &right});
    values = -values;
    store(values * scale, s);
    if (!with_vectors) return true;

    const Matrix& packed = reduced.householder();
    left = Reflections{packed, packed.diagonal(), 0}.times(split, left);
    right =
        Reflections{packed.topRows(size).transpose(), packed.diagonal(1), 1}.times(split, right);
    if (is_wide) left.swap(right);
    for (Index i = 0; i < size; ++i) {
      const bool is_noise = values[i] <= kNoise * values[0];
      right.col(i) *= leading_sign(is_noise ? right : left, i);
    }
    orient(left, 0);
    if (u.data) complete(split, left, u.columns);
    if (vh.data) complete(split, right, vh.rows);
    store(left, u);
    store(right.transpose(), vh);
    return true;
  }

  bool eigh(const Split& split, MatrixIn a, bool upper, MatrixOut eigenvalues,
            MatrixOut eigenvectors) const override {
    Matrix matrix = load_triangle(a, upper);
    if (!is_finite(matrix)) return store_nan({eigenvalues, eigenvectors});
    const double scale = normalize(matrix);
    const Index order = eigenvectors.data ? a.rows : 0;

    const Eigen::Tridiagonalization<Matrix> reduced(matrix);
    const Matrix& packed = reduced.packedMatrix();
    Vector values = packed.diagonal(), beside = packed.diagonal(-1);
    Matrix vectors = Matrix::Identity(order, order);
    if (!diagonalize_tridiagonal(values.data(), beside.data(), a.rows,
                                 {split, vectors.data(), order})) {
      return false;
    }
    sort_columns(values, {&vectors});
    store(values * scale, eigenvalues);
    if (!eigenvectors.data) return true;

    vectors = Reflections{packed, reduced.householderCoefficients(), 1}.times(split, vectors);
    orient(vectors, 0);
    store(vectors, eigenvectors);
    return true;
  }
};

}  // namespace

const Factorizations& factorizations() {
  static const WithEigen instance;
  return instance;
}

}  // namespace tuned::INSTRUCTION_SET
