// Checks shapes and deals the matrices of a batch out to tuned/factorizations.h.
#include <algorithm>
#include <type_traits>
#include <vector>

#include "broadcasting.h"
#include "instruction_set.h"
#include "operators.h"
#include "pool.h"
#include "tuned/factorizations.h"

namespace {

using Dimensions = std::vector<int64_t>;

constexpr char kSingular[] = "is singular; regularise it, or use SVD";
constexpr char kIndefinite[] =
    "is not positive definite; add a small multiple of the identity, or use Eigh";
constexpr char kNoConvergence[] = "did not converge; scale its entries to a narrower range";

const tuned::Factorizations& factorizations() { return BEST_TUNED(factorizations)(); }

// Matrices of one size, back to back. `Element` is const for an input.
template <typename Element>
struct Batch {
  Element* data;
  Dimensions leading;
  int64_t rows, columns;

  size_t count() const {
    size_t count = 1;
    for (int64_t size : leading) count *= size;
    return count;
  }
  bool has_elements() const { return data && count() && rows && columns; }

  auto operator[](size_t index) const {
    using Void = std::conditional_t<std::is_const_v<Element>, const void, void>;
    Element* first = data ? data + index * rows * columns : nullptr;
    return tuned::MatrixView<Void>{first, sizeof(Element) == sizeof(double), rows, columns};
  }
};

template <typename Real>
Batch<const Real> matrices_of(ortx::Tensor<Real> a) {
  if (a.rank() < 2) ortx::fail("a must have shape [..., M, N], not ", a.shape());
  const int64_t* last_two = a.shape().end() - 2;
  return {a.data(), Dimensions(a.shape().begin(), last_two), last_two[0], last_two[1]};
}

template <typename Real>
Batch<const Real> square_matrices_of(ortx::Tensor<Real> a) {
  if (a.rank() < 2 || a.dim(a.rank() - 2) != a.shape().back()) {
    ortx::fail("a must have shape [..., N, N], not ", a.shape());
  }
  return matrices_of(a);
}

// `each` is the shape of one matrix, or of one vector, which is then a column.
template <typename Real>
Batch<Real> allocate(ortx::Output<Real> output, const Dimensions& leading, ortx::Shape each) {
  Dimensions shape = leading;
  for (int64_t size : each) shape.push_back(size);
  Real* data = output.wanted() ? output.allocate(shape) : nullptr;
  return {data, leading, each[0], each.size() == 2 ? each[1] : 1};
}

// Calls compute(split, index), which returns false if matrix `index` has the `flaw`. The threads
// share out the matrices of a batch, or the work on a single one.
template <typename Element, typename Compute>
void for_each_matrix(ortx::Context& context, const Batch<Element>& batch, const char* flaw,
                     const Compute& compute) {
  if (!batch.has_elements()) return;
  const tuned::Split split = batch.count() == 1 ? split_on_pool(context) : split_in_turn;
  const size_t grain = 1024 / (16 + batch.rows * batch.columns);
  context.parallel_for(batch.count(), grain, [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index) {
      if (compute(split, index)) continue;
      if (batch.leading.empty()) ortx::fail("the matrix ", flaw);
      ortx::fail("matrix ", index, " of the batch ", flaw);
    }
  });
}

// Any basis is a factor of an empty matrix; numpy gives this one.
template <typename Real>
void fill_with_identity(const Batch<Real>& batch) {
  if (!batch.has_elements()) return;
  const size_t size = batch.rows * batch.columns;
  for (size_t i = 0; i < batch.count() * size; ++i) {
    batch.data[i] = i % size % (batch.columns + 1) == 0;
  }
}

}  // namespace

template <typename Real>
void kernels::Inverse(ortx::Context& context, ortx::Tensor<Real> a, ortx::Output<Real> result) {
  const auto in = square_matrices_of(a);
  const auto out = allocate(result, in.leading, {in.rows, in.rows});
  for_each_matrix(context, in, kSingular, [&](const tuned::Split& split, size_t i) {
    return factorizations().inverse(split, in[i], out[i]);
  });
}
ORTX_INSTANTIATE_Inverse;

template <typename Real>
void kernels::Solve(ortx::Context& context, ortx::Tensor<Real> a, ortx::Tensor<Real> b,
                    ortx::Output<Real> result) {
  const auto left = square_matrices_of(a);
  const size_t own_rank = b.rank() == 1 ? 1 : 2;
  if (b.rank() == 0 || b.dim(b.rank() - own_rank) != left.rows) {
    ortx::fail("b must have shape [", left.rows, "] or [..., ", left.rows, ", K], not ", b.shape());
  }
  const auto right = b.rank() == 1 ? Batch<const Real>{b.data(), {}, left.rows, 1} : matrices_of(b);
  const ortx::Broadcast batches(left.leading, right.leading);
  const auto out =
      allocate(result, batches.shape().to_vector(), {b.shape().end() - own_rank, own_rank});
  for_each_matrix(context, out, kSingular, [&](const tuned::Split& split, size_t i) {
    const ortx::Broadcast::Indices source = batches.sources(i);
    return factorizations().solve(split, left[source.left], right[source.right], out[i]);
  });
}
ORTX_INSTANTIATE_Solve;

template <typename Real>
void kernels::Cholesky(ortx::Context& context, ortx::Tensor<Real> a, bool upper,
                       ortx::Output<Real> result) {
  const auto in = square_matrices_of(a);
  const auto out = allocate(result, in.leading, {in.rows, in.rows});
  for_each_matrix(context, in, kIndefinite, [&](const tuned::Split&, size_t i) {
    return factorizations().cholesky(in[i], upper, out[i]);
  });
}
ORTX_INSTANTIATE_Cholesky;

template <typename Real>
void kernels::QR(ortx::Context& context, ortx::Tensor<Real> a, std::string_view mode,
                 ortx::Output<Real> q, ortx::Output<Real> r) {
  if (mode != "reduced" && mode != "complete") {
    ortx::fail("mode must be 'reduced' or 'complete', not '", mode, "'");
  }
  const auto in = matrices_of(a);
  const int64_t inner = mode == "complete" ? in.rows : std::min(in.rows, in.columns);
  const auto out_q = allocate(q, in.leading, {in.rows, inner});
  const auto out_r = allocate(r, in.leading, {inner, in.columns});
  if (a.size() == 0) fill_with_identity(out_q);
  for_each_matrix(context, in, "", [&](const tuned::Split& split, size_t i) {
    factorizations().qr(split, in[i], out_q[i], out_r[i]);
    return true;
  });
}
ORTX_INSTANTIATE_QR;

template <typename Real>
void kernels::SVD(ortx::Context& context, ortx::Tensor<Real> a, bool full_matrices,
                  ortx::Output<Real> u, ortx::Output<Real> s, ortx::Output<Real> vh) {
  const auto in = matrices_of(a);
  const int64_t count = std::min(in.rows, in.columns);
  const auto out_u = allocate(u, in.leading, {in.rows, full_matrices ? in.rows : count});
  const auto out_s = allocate(s, in.leading, {count});
  const auto out_vh = allocate(vh, in.leading, {full_matrices ? in.columns : count, in.columns});
  if (a.size() == 0) {
    fill_with_identity(out_u);
    fill_with_identity(out_vh);
  }
  for_each_matrix(context, in, kNoConvergence, [&](const tuned::Split& split, size_t i) {
    return factorizations().svd(split, in[i], out_u[i], out_s[i], out_vh[i]);
  });
}
ORTX_INSTANTIATE_SVD;

template <typename Real>
void kernels::Eigh(ortx::Context& context, ortx::Tensor<Real> a, std::string_view UPLO,
                   ortx::Output<Real> eigenvalues, ortx::Output<Real> eigenvectors) {
  if (UPLO != "L" && UPLO != "U") ortx::fail("UPLO must be 'L' or 'U', not '", UPLO, "'");
  const auto in = square_matrices_of(a);
  const auto values = allocate(eigenvalues, in.leading, {in.rows});
  const auto vectors = allocate(eigenvectors, in.leading, {in.rows, in.rows});
  for_each_matrix(context, in, kNoConvergence, [&](const tuned::Split& split, size_t i) {
    return factorizations().eigh(split, in[i], UPLO == "U", values[i], vectors[i]);
  });
}
ORTX_INSTANTIATE_Eigh;
