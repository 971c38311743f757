"""The expected buckets are TensorFlow's."""

import numpy as np
import pytest
from string_cases import blank, both, random_texts, refuses

from ortx_plugin_strings import hash_64
from ortx_plugin_strings.hashing import string_to_hash_bucket, string_to_hash_bucket_fast

WORDS = ["abc", "abcdé", "$$^l!%*ù", "", "a", "A"]
OPERATORS = {False: string_to_hash_bucket, True: string_to_hash_bucket_fast}


def test_fast_is_farmhash():
    assert both(string_to_hash_bucket_fast, WORDS, 23) == [9, 17, 4, 21, 14, 12]


def test_lengths_around_multiples_of_eight():
    text = ["x" * size for size in range(18)] + ["a\0b", "é" * 8, "password"]
    assert both(string_to_hash_bucket, text, 1000003) == [
        *(598820, 92066, 221644, 895159, 447734, 1321, 782938, 27664, 282564, 816163, 759166),
        *(184214, 447611, 729536, 543005, 226435, 614463, 302459, 359236, 442294, 555649),
    ]


@pytest.mark.parametrize("fast", OPERATORS)
@pytest.mark.parametrize("buckets", [1, np.int32(1000), np.uint8(200), 2**63 - 1])
def test_hash_64_gives_the_kernels_bucket(fast, buckets):
    text = random_texts(4, longest=80)
    expected = [hash_64(item, buckets, fast) for item in text]
    assert {type(bucket) for bucket in expected} == {int}
    assert both(OPERATORS[fast], text, int(buckets)) == expected


@pytest.mark.parametrize("fast", OPERATORS)
@pytest.mark.parametrize("buckets", [0, -1])
def test_too_few_buckets(fast, buckets, backend):
    refuses(backend, "at least 1", OPERATORS[fast], blank(0), buckets)
    with pytest.raises(ValueError, match="at least 1"):
        hash_64("a", buckets, fast)
