"""The operators of numpy.linalg, on batches of matrices.

numpy leaves some things to rounding or to LAPACK: which matrices count as singular, the signs of
vectors, and what NaN does. They are settled here, so that kernel and fallback agree.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ortx_core import Tensor, check_output_size, dims, like

from .declaration import plugin

Real = TypeVar("Real", np.float32, np.float64)
Matrices = Tensor[np.float64]

# sum(abs(a * inverse.T)) says how much the determinant magnifies relative changes in the entries.
# From here on it has no right digit. Scaling rows or columns leaves this measure unchanged.
_SINGULAR_CONDITION = 1e15
# A Cholesky pivot that has cancelled to this share of its diagonal entry is rounding noise.
_CANCELLED_PIVOT = 1e-14
# Entries this close to the largest are its equals, so that rounding can't choose a vector's sign.
_NEARLY_LARGEST = 0.999
# A pivot of R or a singular value this small beside the others is too uncertain to set a sign.
_NOISE = 1e-12

_SINGULAR = "a matrix is singular; regularise it, or use SVD"
_INDEFINITE = "a matrix is not positive definite; add a small multiple of the identity, or use Eigh"


def _matrix_size(a: Tensor[Any], *, square: bool) -> tuple[int, int]:
    if a.ndim < 2 or (square and a.shape[-2] != a.shape[-1]):
        expected = "[..., N, N]" if square else "[..., M, N]"
        raise ValueError(f"a must have shape {expected}, not {list(a.shape)}")
    return a.shape[-2], a.shape[-1]


def _transposed(matrices: Tensor[Any]) -> Tensor[Any]:
    return matrices.swapaxes(-1, -2)


def _apply(
    function: Callable[[Matrices], tuple[Matrices, ...]],
    a: Tensor[Any],
    *shapes: tuple[int, ...],
) -> list[Tensor[Any]]:
    """Results of the given `shapes` for each matrix: NaN, unless the matrix is finite."""
    batch = a.shape[:-2]
    for shape in shapes:
        check_output_size(batch + shape, a.dtype)
    results = [np.full(batch + shape, np.nan, a.dtype) for shape in shapes]
    if any(result.size for result in results):
        is_finite = np.isfinite(a).all(axis=(-2, -1))
        with np.errstate(all="ignore"):
            parts = function(a[is_finite].astype(np.float64))
            for result, part in zip(results, parts, strict=True):
                result[is_finite] = part
    return results


def _lower_triangle(a: Tensor[Any], upper: bool) -> Tensor[Any]:
    return np.tril(_transposed(a) if upper else a) if a.size else a


def _leading_signs(vectors: Matrices) -> Matrices:
    """For each column, the sign of the first of its largest entries."""
    if not vectors.size:
        return np.ones((len(vectors), 1, vectors.shape[-1]))
    sizes = np.abs(vectors)
    is_large = sizes >= _NEARLY_LARGEST * sizes.max(axis=-2, keepdims=True)
    leading = np.take_along_axis(vectors, is_large.argmax(axis=-2, keepdims=True), axis=-2)
    return np.where(leading < 0, -1.0, 1.0)


def _completed(basis: Matrices, columns: int) -> Matrices:
    """`basis` with more orthonormal columns. Any would do; the kernel finds the same ones."""
    if basis.shape[-1] == columns:
        return basis
    rest = np.linalg.qr(basis, "complete")[0][..., basis.shape[-1] :]
    return np.concatenate([basis, rest * _leading_signs(rest)], axis=-1)


def _invert(a: Matrices) -> tuple[Matrices]:
    try:
        result = np.linalg.inv(a)
    except np.linalg.LinAlgError:
        raise ValueError(_SINGULAR) from None
    if not (np.abs(a * _transposed(result)).sum(axis=(-2, -1)) < _SINGULAR_CONDITION).all():
        raise ValueError(_SINGULAR)
    return (result,)


@plugin.op(
    native=True,
    shape=like("a"),
    differences=[
        "A singular or non-square matrix is an error instead of giving inf, NaN or garbage.",
        "The inverse is computed in double precision, so its last digits are more accurate.",
        "A matrix that holds infinity gives NaN throughout.",
    ],
)
def inverse(a: Tensor[Real]) -> Tensor[Real]:
    """Invert each matrix of `a`, [..., N, N], as `numpy.linalg.inv`.

    A matrix that is singular, exactly or within the rounding of double precision, is an error.
    One that holds NaN or infinity gives NaN.
    """
    return _apply(_invert, a, _matrix_size(a, square=True))[0]


@plugin.op(native=True)
def solve(a: Tensor[Real], b: Tensor[Real]) -> Tensor[Real]:
    """Solve `a @ x = b` for x, as `numpy.linalg.solve`.

    `a` is [..., N, N]. `b` is one vector [N], or matrices [..., N, K] whose leading dimensions are
    broadcast with those of `a`. A singular matrix is an error, as in Inverse. NaN or infinity in a
    matrix, or in a column of `b`, gives NaN in the solutions that depend on it.
    """
    size, _ = _matrix_size(a, square=True)
    columns = b[:, None] if b.ndim == 1 else b
    if columns.shape[-2:-1] != (size,):
        raise ValueError(f"b must have shape [{size}] or [..., {size}, K], not {list(b.shape)}")
    shape = np.broadcast_shapes(a.shape[:-2], columns.shape[:-2]) + columns.shape[-2:]
    check_output_size(shape, a.dtype)
    x = np.empty(shape, a.dtype)
    if x.size:
        inverse(a)  # Raises if a matrix is singular.
        is_finite = np.isfinite(a).all(axis=(-2, -1), keepdims=True)
        with np.errstate(all="ignore"):
            solutions = np.linalg.solve(np.where(is_finite, a, np.eye(size)), columns[None])
            is_finite = is_finite & np.isfinite(columns).all(axis=-2, keepdims=True)
            x[...] = np.where(is_finite, solutions, np.nan)
    return x[..., 0] if b.ndim == 1 else x


@plugin.op(native=True, shape=like("a"))
def cholesky(a: Tensor[Real], *, upper: bool = False) -> Tensor[Real]:
    """Find the lower triangular L with `L @ L.T = a`, as `numpy.linalg.cholesky`.

    `a` is [..., N, N], and only its lower triangle is read. With `upper`, only the upper one is
    read, and the result is L.T. A matrix that is not positive definite, beyond the rounding of
    double precision, is an error. One that holds NaN or infinity gives NaN.
    """

    def factor(matrices: Matrices) -> tuple[Matrices]:
        try:
            lower = np.linalg.cholesky(matrices)
        except np.linalg.LinAlgError:
            raise ValueError(_INDEFINITE) from None
        if not (lower**2 > _CANCELLED_PIVOT * matrices).diagonal(0, -2, -1).all():
            raise ValueError(_INDEFINITE)
        return (_transposed(lower) if upper else lower,)

    size = _matrix_size(a, square=True)
    return _apply(factor, _lower_triangle(a, upper), size)[0]


# A NamedTuple can be Generic only from Python 3.11, so mypy sees no binding for Real in these.
class QrFactors(NamedTuple):
    q: Tensor[Real]  # type: ignore[valid-type]
    r: Tensor[Real]  # type: ignore[valid-type]


class SvdFactors(NamedTuple):
    u: Tensor[Real] | None  # type: ignore[valid-type]
    s: Tensor[Real]  # type: ignore[valid-type]
    vh: Tensor[Real] | None  # type: ignore[valid-type]


class Eigensystem(NamedTuple):
    eigenvalues: Tensor[Real]  # type: ignore[valid-type]
    eigenvectors: Tensor[Real] | None  # type: ignore[valid-type]


_SAME_ROWS = dims(like("a")[:-1], None)
_SAME_COLUMNS = dims(like("a")[:-2], None, like("a")[-1])


@plugin.op(native=True, op_type="QR", shape=(_SAME_ROWS, _SAME_COLUMNS))
def qr(a: Tensor[Real], *, mode: str = "reduced") -> QrFactors:
    """Factor each matrix into an orthonormal q and an upper triangular r, as `numpy.linalg.qr`.

    `a` is [..., M, N], q is [..., M, K] and r is [..., K, N]. K is min(M, N) if `mode` is
    "reduced", and M if it is "complete". Signs are chosen so that the diagonal of r is not
    negative. A matrix that holds NaN or infinity gives NaN.
    """

    if mode not in ("reduced", "complete"):
        raise ValueError(f"mode must be 'reduced' or 'complete', not '{mode}'")
    rows, columns = _matrix_size(a, square=False)
    inner = rows if mode == "complete" else min(rows, columns)

    def factor(matrices: Matrices) -> tuple[Matrices, Matrices]:
        q, r = np.linalg.qr(matrices, "complete" if mode == "complete" else "reduced")
        diagonal, signs = np.arange(min(rows, columns)), _leading_signs(q)
        pivots = r[:, diagonal, diagonal]
        is_noise = np.abs(pivots) <= _NOISE * np.abs(r).max(axis=1, initial=0)[:, diagonal]
        signs[:, 0, diagonal] = np.where(is_noise, signs[:, 0, diagonal], np.sign(pivots))
        r = np.triu(r * _transposed(signs))
        r[:, diagonal, diagonal] = np.abs(pivots)
        return q * signs, r

    return QrFactors(*_apply(factor, a, (rows, inner), (inner, columns)))


@plugin.op(
    native=True, op_type="SVD", shape=(_SAME_ROWS, dims(like("a")[:-2], None), _SAME_COLUMNS)
)
def svd(a: Tensor[Real], *, full_matrices: bool = True) -> SvdFactors:
    """Factor each matrix into `u @ diag(s) @ vh`, as `numpy.linalg.svd`.

    `a` is [..., M, N], and s is [..., K] in descending order, where K is min(M, N). u is
    [..., M, M] and vh is [..., N, N]; without `full_matrices` they are [..., M, K] and [..., K, N].
    A node that leaves both out is faster. In each column of u, the first of the largest entries is
    positive. The vectors of a repeated singular value are not unique.
    A matrix that holds NaN or infinity gives NaN.
    """

    rows, columns = _matrix_size(a, square=False)
    count = min(rows, columns)
    left, right = (rows, columns) if full_matrices else (count, count)

    thin: list[Matrices] = []

    def factor(matrices: Matrices) -> list[Matrices]:
        if not thin:
            u, s, vh = np.linalg.svd(matrices, full_matrices=False)
            signs, v = _leading_signs(u), _transposed(vh)
            v = v * np.where((s <= _NOISE * s[:, :1])[:, None], _leading_signs(v), signs)
            thin.extend((u * signs, s, v))
        return thin

    # A full basis of the longer side can be far larger than `a`, so it is made only if it is used.
    def u() -> Tensor[Real]:
        return _apply(lambda each: (_completed(factor(each)[0], left),), a, (rows, left))[0]

    def vh() -> Tensor[Real]:
        v = _apply(lambda each: (_completed(factor(each)[2], right),), a, (columns, right))[0]
        return _transposed(v)

    (s,) = _apply(lambda each: (factor(each)[1],), a, (count,))
    return SvdFactors._make([u, s, vh])


@plugin.op(native=True, shape=(like("a")[:-1], like("a")))
def eigh(a: Tensor[Real], *, UPLO: str = "L") -> Eigensystem:
    """Find the eigenvalues and eigenvectors of symmetric matrices, as `numpy.linalg.eigh`.

    `a` is [..., N, N]; only its lower triangle is read, or the upper one if `UPLO` is "U". The
    eigenvalues ascend, and the eigenvectors are columns; a node that leaves them out is faster.
    In each, the first of the largest entries is positive; those of a repeated eigenvalue are not
    unique. A matrix that holds NaN or infinity gives NaN.
    """

    if UPLO not in ("L", "U"):
        raise ValueError(f"UPLO must be 'L' or 'U', not '{UPLO}'")
    size = _matrix_size(a, square=True)

    def factor(matrices: Matrices) -> tuple[Matrices, Matrices]:
        values, vectors = np.linalg.eigh(matrices)
        return values, vectors * _leading_signs(vectors)

    return Eigensystem(*_apply(factor, _lower_triangle(a, UPLO == "U"), size[:1], size))
