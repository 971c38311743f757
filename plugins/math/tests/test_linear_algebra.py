import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ortx_core.testing import check, feeds, run, session
from ortx_plugin_math.linear_algebra import cholesky, eigh, inverse, qr, solve, svd

SQUARES = [
    (1, 1),
    (2, 2),
    (300, 3, 3),
    (9, 8, 8),
    (2, 3, 17, 17),
    (170, 170),
    (0, 0),
    (0, 3, 3),
    (2, 0, 0),
]
RECTANGLES = [
    *SQUARES,
    (5, 1),
    (1, 5),
    (4, 7, 3),
    (4, 3, 7),
    (190, 90),
    (30, 100),
    (3, 0),
    (2, 0, 3),
]
UNARY = [inverse, cholesky, qr, svd, eigh]


@pytest.fixture(params=[np.float32, np.float64])
def dtype(request):
    return request.param


def matrices(shape, dtype=np.float64, seed=0):
    return np.random.default_rng(seed).standard_normal(shape).astype(dtype)


def transposed(a):
    return a.swapaxes(-1, -2)


def definite(shape, dtype=np.float64):
    a = matrices(shape)
    return (a @ transposed(a) + np.eye(shape[-1])).astype(dtype)


def assert_close(actual, expected):
    assert actual.shape == expected.shape
    tolerance = 1e-5 if actual.dtype == np.float32 else 1e-10
    assert_allclose(actual, expected, rtol=0, atol=tolerance * np.abs(expected).max(initial=0))


def assert_orthonormal(columns):
    products = transposed(columns) @ columns
    assert_close(products, np.broadcast_to(np.eye(columns.shape[-1]), products.shape))


def as_tuple(result):
    return result if isinstance(result, tuple) else (result,)


@pytest.mark.parametrize("shape", SQUARES)
def test_inverse(shape, dtype):
    a = matrices(shape, dtype)
    assert_close(check(inverse, a), np.linalg.inv(a))


@pytest.mark.parametrize(
    ("a_shape", "b_shape"),
    [
        ((3, 3), (3,)),
        ((3, 3, 3), (3,)),
        ((3, 3, 3), (3, 3)),
        ((4, 4), (5, 4, 2)),
        ((2, 1, 4, 4), (3, 4, 1)),
        ((100, 100), (100, 170)),
        ((3, 3), (3, 0)),
        ((1, 3, 3), (0, 3, 2)),
        ((0, 0), (0,)),
    ],
)
def test_solve(a_shape, b_shape, dtype):
    a, b = matrices(a_shape, dtype), matrices(b_shape, dtype, seed=1)
    assert_close(check(solve, a, b), np.linalg.solve(a, b))


@pytest.mark.parametrize("shape", SQUARES)
def test_cholesky_reads_one_triangle(shape, dtype):
    a = definite(shape, dtype)
    half = np.where(np.tri(shape[-1]), a, dtype(np.nan))
    assert_close(check(cholesky, half), np.linalg.cholesky(a))
    assert_close(check(cholesky, transposed(half), upper=True), transposed(np.linalg.cholesky(a)))


@pytest.mark.parametrize("mode", ["reduced", "complete"])
@pytest.mark.parametrize("shape", RECTANGLES)
def test_qr(shape, mode, dtype):
    a = matrices(shape, dtype)
    q, r = check(qr, a, mode=mode)
    assert_close(np.abs(r), np.abs(np.linalg.qr(a, mode)[1]))
    assert_close(q @ r, a)
    assert_orthonormal(q)
    assert (r.diagonal(0, -2, -1) >= 0).all()


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("shape", RECTANGLES)
def test_svd(shape, full, dtype):
    a, count = matrices(shape, dtype), min(shape[-2:])
    u, s, vh = check(svd, a, full_matrices=full)
    expected = np.linalg.svd(a, full)
    assert [u.shape, s.shape, vh.shape] == [part.shape for part in expected]
    assert_close(s, expected[1])
    assert_close(u[..., :count] * s[..., None, :] @ vh[..., :count, :], a)
    assert_orthonormal(u)
    assert_orthonormal(transposed(vh))


@pytest.mark.parametrize("triangle", ["L", "U"])
@pytest.mark.parametrize("shape", SQUARES)
def test_eigh(shape, triangle, dtype):
    a = matrices(shape, dtype)
    values, vectors = check(eigh, a, UPLO=triangle)
    expected = np.linalg.eigh(a, triangle)
    assert_close(values, expected[0])
    assert_close(np.abs(vectors), np.abs(expected[1]))


def test_the_first_of_equal_entries_sets_the_sign():
    a = np.float64([[2, 1], [1, 2]])
    assert_allclose(check(eigh, a).eigenvectors * 2**0.5, [[1, 1], [-1, 1]])
    assert_allclose(check(svd, a).u * 2**0.5, [[1, 1], [1, -1]])


@pytest.mark.parametrize("size", [2, 3, 9])
def test_the_vector_of_a_missing_rank_has_a_fixed_sign(size):
    a = matrices((50, size, size))
    a[..., -1] = a[..., :-1].sum(axis=-1)
    for null in (check(qr, a).q[..., -1], check(svd, a).vh[:, -1]):
        assert (null.max(axis=1) >= 0.999 * np.abs(null).max(axis=1)).all()


@pytest.mark.parametrize("wanted", [(0, 1, 0), (1, 1, 0), (0, 1, 1)])
def test_svd_outputs_can_be_left_out(wanted, backend):
    a = matrices((40, 25))
    parts = run(svd, [a], backend=backend, outputs=wanted)
    for part, whole, is_wanted in zip(parts, run(svd, [a], backend=backend), wanted, strict=True):
        if is_wanted:
            assert_close(part, whole)


@pytest.mark.parametrize("shape", [(100_000, 2), (2, 100_000)])
def test_singular_values_need_no_room_for_the_vectors(shape, backend):
    a = matrices(shape)
    _, s, _ = run(svd, [a], backend=backend, outputs=(0, 1, 0))
    assert_close(s, np.linalg.svd(a, compute_uv=False))
    with pytest.raises(Exception, match="past the limit"):
        run(svd, [a], backend=backend)


def degenerate(size):
    column = matrices((size, 2))
    return [
        np.zeros((size, size)),
        np.eye(size),
        np.ones((size, size)),
        column @ column.T,
        np.kron(np.eye(size // 2), [[2, 1], [1, 2]]),
        np.eye(size, k=1) + np.eye(size, k=-1),
        np.diag(np.logspace(0, -200, size)),
        np.diag(np.abs(np.arange(size) - size / 2)) + np.eye(size, k=1) + np.eye(size, k=-1),
        1 / (1 + np.add.outer(np.arange(size), np.arange(size))),
        definite((size, size)) * 1e300,
        definite((size, size)) * 1e-300,
    ]


@pytest.mark.parametrize("size", [4, 34, 130])
def test_degenerate_matrices_are_factored(size, backend):
    for a in degenerate(size):
        q, r = run(qr, [a], backend=backend)
        u, s, vh = run(svd, [a], backend=backend)
        values, vectors = run(eigh, [a], backend=backend)
        for product in (q @ r, u * s @ vh, vectors * values @ vectors.T):
            assert_close(product, a)
        for basis in (q, u, vh, vectors):
            assert_orthonormal(basis)


def test_solve_refuses_a_singular_matrix_whose_pivots_are_all_one(backend):
    lower = np.eye(30) - np.tril(np.ones((30, 30)), -1)
    a = lower @ lower.T
    assert np.linalg.matrix_rank(a) < 30
    with pytest.raises(Exception, match="singular"):
        run(solve, [a, np.ones(30)], backend=backend)


@pytest.mark.parametrize("size", [2, 3, 8, 40, 150])
def test_singular_matrices_are_refused_whatever_the_rounding(size, backend):
    random = np.random.default_rng(size)
    inputs = [np.eye(size), np.ones(size)]
    sessions = {
        op: session(op, inputs[:n], backend=backend) for op, n in [(inverse, 1), (solve, 2)]
    }
    for _ in range(20):
        a = np.float64(random.integers(-9, 10, (size, size - 1)))
        inputs[0] = a @ random.integers(-9, 10, (size - 1, size))
        for op, opened in sessions.items():
            with pytest.raises(Exception, match="singular"):
                opened.run(None, feeds(op, inputs[: len(opened.get_inputs())]))


@pytest.mark.parametrize(
    "a",
    [np.diag([1e-30, 1, 1e30]), np.float64([[1e-20, 2e-20], [3, 4]]), np.vander(np.arange(9.0))],
)
def test_badly_scaled_matrices_are_not_singular(a):
    assert_allclose(check(inverse, a), np.linalg.inv(a), rtol=1e-6, atol=1e-12)
    assert_allclose(check(solve, a, a.sum(axis=1)), 1, rtol=1e-6)


@pytest.mark.parametrize(
    "a", [[[0]], [[-1]], [[1, 2], [2, 1]], [[1, 1], [1, 1]], np.outer([0.1, 0.7], [0.1, 0.7])]
)
def test_indefinite_matrices_are_refused(a, backend):
    with pytest.raises(Exception, match="not positive definite"):
        run(cholesky, [np.stack([np.eye(len(a)), a])], backend=backend)


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("size", [8, 20])
@pytest.mark.parametrize("op", UNARY)
def test_a_matrix_that_is_not_finite_spoils_only_itself(op, size, value):
    a = definite((2, size, size))
    a[0, 5, 3] = value
    for both, alone in zip(as_tuple(check(op, a)), as_tuple(run(op, [a[1]])), strict=True):
        assert np.isnan(both[0]).all()
        assert_array_equal(both[1], alone)


def test_solve_with_values_that_are_not_finite():
    x = check(solve, [[[2, 0], [0, 4]], [[1, np.inf], [0, 1]]], [[2, np.inf], [8, 1]])
    assert_array_equal(x, [[[1, np.nan], [2, np.nan]], np.full((2, 2), np.nan)])


@pytest.mark.parametrize("op", UNARY)
def test_a_huge_batch_of_nothing_takes_no_time(op, backend):
    results = as_tuple(run(op, [np.zeros((2**40, 0, 0), np.float32)], backend=backend))
    assert [len(result) for result in results] == [2**40] * len(results)


@pytest.mark.parametrize(
    ("op", "shapes", "attributes", "cause"),
    [
        *[(op, [shape], {}, "a must have shape") for op in UNARY for shape in [(), (3,)]],
        *[(op, [(2, 3)], {}, r"\[..., N, N\]") for op in (inverse, cholesky, eigh)],
        (solve, [(2, 3), (2,)], {}, "a must have shape"),
        (solve, [(2, 2), ()], {}, "b must have shape"),
        (solve, [(2, 2), (3, 2)], {}, "b must have shape"),
        (solve, [(2, 2, 2), (3, 2, 2)], {}, "broadcast"),
        (qr, [(2, 2)], {"mode": "raw"}, "mode must be"),
        (qr, [(100_000, 1)], {"mode": "complete"}, "limit"),
        (svd, [(100_000, 1)], {}, "limit"),
        (eigh, [(2, 2)], {"UPLO": "X"}, "UPLO must be"),
    ],
)
def test_bad_shapes_and_attributes_are_refused(op, shapes, attributes, cause, backend):
    with pytest.raises(Exception, match=cause):
        run(op, [np.ones(shape, np.float32) for shape in shapes], attributes, backend=backend)
