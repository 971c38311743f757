"""Comparing the operators with tokenizers, row by row."""

import itertools

import numpy as np

from ortx_core import testing
from ortx_plugin_text.tokenizer_operators import Detokenizer, Tokenizer


def rows_of(values, splits):
    values = values.tolist()
    return [values[begin:end] for begin, end in itertools.pairwise(splits)]


def assert_rows_equal(actual, expected, inputs, what):
    for one, other, given in zip(actual, expected, inputs, strict=True):
        assert one == other, f"{what} of {given!r}"


def assert_encodes_like(reference, content, texts, pairs=None, backend="native", **attributes):
    """Returns the ids. Each path runs twice, so that it answers from its cache too."""
    inputs = [texts] if pairs is None else [texts, pairs]
    given = texts if pairs is None else list(zip(texts, pairs, strict=True))
    special = attributes.get("add_special_tokens", True)
    encodings = reference.encode_batch(given, add_special_tokens=special)
    ids = [each.ids for each in encodings]
    expected = {
        "ids": ids,
        "type ids": [each.type_ids for each in encodings],
        "offsets": [list(itertools.chain(*each.offsets)) for each in encodings],
    }
    flat = {what: np.fromiter(itertools.chain(*rows), np.int64) for what, rows in expected.items()}
    expected_splits = np.cumsum([0, *map(len, ids)])
    attributes = {"tokenizer": content, "ragged": True, **attributes}
    for with_offsets in (False, True):
        outputs = [True, False, True, with_offsets, True]
        session = testing.session(Tokenizer, inputs, attributes, backend=backend, outputs=outputs)
        for _ in range(2):
            *results, splits = session.run(None, testing.feeds(Tokenizer, inputs))
            for values, (what, rows) in zip(results, expected.items(), strict=False):
                if np.array_equal(values.ravel(), flat[what]) and np.all(splits == expected_splits):
                    continue
                actual = rows_of(values.ravel(), splits * values.ndim)
                assert_rows_equal(actual, rows, given, what)
    return ids


def assert_decodes_like(reference, content, rows, backend="native"):
    ids = np.array([each for row in rows for each in row], np.int64)
    splits = np.cumsum([0, *map(len, rows)])
    for skip in (True, False):
        attributes = {"tokenizer": content, "skip_special_tokens": skip}
        texts = testing.run(Detokenizer, [ids, splits], attributes, backend=backend)
        assert_rows_equal(texts, reference.decode_batch(rows, skip), rows, "the text")
