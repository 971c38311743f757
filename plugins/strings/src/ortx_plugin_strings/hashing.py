"""TensorFlow's hash buckets."""

import operator
from typing import SupportsIndex

import numpy as np

from ortx_core import Scalar, Tensor, like

from .declaration import NUL_DIFFERENCE, plugin
from .string_tensors import int64_tensor, to_bytes


def _murmur_hash_64a(data: bytes, seed: int = 0xDECAFCAFFE) -> int:
    multiplier, mask = 0xC6A4A7935BD1E995, 2**64 - 1
    state = (seed ^ len(data) * multiplier) & mask
    for start in range(0, len(data), 8):
        word = int.from_bytes(data[start : start + 8], "little")
        if start + 8 <= len(data):
            word = word * multiplier & mask
            word = (word ^ word >> 47) * multiplier & mask
        state = (state ^ word) * multiplier & mask
    state = (state ^ state >> 47) * multiplier & mask
    return state ^ state >> 47


def _check_buckets(count: int) -> None:
    if count < 1:
        raise ValueError(f"num_buckets is {count}; it must be at least 1")


def hash_64(text: str | bytes, buckets: SupportsIndex, fast: bool) -> int:
    """The bucket that StringToHashBucket gives `text`, or StringToHashBucketFast if `fast`."""
    count = operator.index(buckets)
    _check_buckets(count)
    data = to_bytes(text) if isinstance(text, str) else text
    if not fast:
        return _murmur_hash_64a(data) % count
    import farmhash

    return int(farmhash.fingerprint64(data)) % count


def _buckets_of(text: Tensor[str], count: int, fast: bool) -> Tensor[np.int64]:
    _check_buckets(count)
    return int64_tensor((hash_64(item, count, fast) for item in text.flat), text.shape)


@plugin.op(
    native=True,
    shape=like("text"),
    differences=[
        'A string whose length in bytes is a multiple of 8, "" included, gets TensorFlow\'s '
        "bucket; it used to get another.",
        NUL_DIFFERENCE,
    ],
)
def string_to_hash_bucket(text: Tensor[str], num_buckets: Scalar[int]) -> Tensor[np.int64]:
    """Hash each string into one of `num_buckets`, as `tf.strings.to_hash_bucket` does.

    The hash is MurmurHash64A. `ortx_plugin_strings.hash_64(text, buckets, False)` gives the same
    bucket in Python.
    """
    return _buckets_of(text, num_buckets, fast=False)


@plugin.op(
    native=True,
    shape=like("text"),
    differences=[
        "Every string gets TensorFlow's bucket (FarmHash); the buckets used to come from the C++ "
        "library's hash, so a model that was trained on those must be trained again.",
        NUL_DIFFERENCE,
    ],
)
def string_to_hash_bucket_fast(text: Tensor[str], num_buckets: Scalar[int]) -> Tensor[np.int64]:
    """Hash each string into one of `num_buckets`, as `tf.strings.to_hash_bucket_fast` does.

    The hash is FarmHash's Fingerprint64. `ortx_plugin_strings.hash_64(text, buckets, True)` gives
    the same bucket in Python.
    """
    return _buckets_of(text, num_buckets, fast=True)
