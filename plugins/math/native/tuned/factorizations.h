// Linear algebra on one matrix, always computed in double precision, as numpy.linalg does.
#pragma once

#include <cstdint>

#include "split.h"

namespace tuned {

// A row-major matrix of floats or doubles. An output that nobody wants has no data.
template <typename Void>
struct MatrixView {
  Void* data;
  bool is_double;
  int64_t rows, columns;
};
using MatrixIn = MatrixView<const void>;
using MatrixOut = MatrixView<void>;

// No matrix may be empty. One that holds NaN or infinity gives results that are all NaN. The
// functions return false if there is no result: the matrix is singular or indefinite, or the
// iteration did not converge.
class Factorizations {
 public:
  virtual bool inverse(const Split&, MatrixIn a, MatrixOut result) const = 0;
  virtual bool solve(const Split&, MatrixIn a, MatrixIn b, MatrixOut x) const = 0;
  virtual bool cholesky(MatrixIn a, bool upper, MatrixOut factor) const = 0;
  // The shapes of the outputs choose between the reduced and the complete forms.
  virtual void qr(const Split&, MatrixIn a, MatrixOut q, MatrixOut r) const = 0;
  virtual bool svd(const Split&, MatrixIn a, MatrixOut u, MatrixOut s, MatrixOut vh) const = 0;
  virtual bool eigh(const Split&, MatrixIn a, bool upper, MatrixOut values,
                    MatrixOut vectors) const = 0;

 protected:
  ~Factorizations() = default;
};

namespace baseline {
const Factorizations& factorizations();
}
namespace avx2 {
const Factorizations& factorizations();
}

}  // namespace tuned
