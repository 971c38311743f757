"""Inputs and shorthands that the tests of the strings plugin share."""

import random

import numpy as np
import pytest

from ortx_core.testing import check, run

# One to four bytes, cased and not, marks, whitespace and NUL.
ALPHABET = "aabbcAZ019  ,.-_\t\n\r\0éÉßΣσİıſ\u212a\u0301\u0323東한🧐"


def texts(*items):
    return np.array(items, dtype=object)


def scalar(item):
    return np.array(item, dtype=object)


def blank(*shape):
    return np.full(shape, "", dtype=object)


def ints(*items):
    return np.array(items, dtype=np.int64)


def random_texts(seed, count=200, longest=12, alphabet=ALPHABET):
    rng = random.Random(seed)
    return texts(*("".join(rng.choices(alphabet, k=rng.randint(0, longest))) for _ in range(count)))


def as_lists(results):
    if isinstance(results, np.ndarray):
        return results.tolist()
    return [result.tolist() for result in results]


def both(op, *inputs, **attributes):
    """What kernel and fallback agree on, as lists."""
    return as_lists(check(op, *inputs, **attributes))


def refuses(backend, message, op, *inputs, **attributes):
    with pytest.raises(Exception, match=message):
        run(op, inputs, attributes, backend=backend)
