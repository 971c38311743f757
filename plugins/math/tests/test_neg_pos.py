import numpy as np
import pytest

from ortx_core.testing import check
from ortx_plugin_math.elementwise import neg_pos


def test_only_values_above_zero_are_positive():
    neg, pos = check(neg_pos, [-0.0, np.nan, 1, -1, np.inf, -np.inf])
    np.testing.assert_array_equal(neg, [0, np.nan, 0, -1, 0, -np.inf])
    np.testing.assert_array_equal(pos, [0, 0, 1, 0, np.inf, 0])
    assert np.signbit(neg[0])


@pytest.mark.parametrize("shape", [(), (3, 0), (7, 9_001)])
def test_parts_sum_to_the_input(shape):
    x = np.random.default_rng(0).standard_normal(shape, np.float32)
    neg, pos = check(neg_pos, x)
    np.testing.assert_array_equal(neg + pos, x, strict=True)
    assert (neg <= 0).all()
    assert (pos >= 0).all()
