"""Records models from tf2onnx and skl2onnx, with TensorFlow's and scikit-learn's own results.

Run it in an environment with tensorflow-cpu, tensorflow-text, tf2onnx and skl2onnx. It rewrites
converted_models.jsonl, which test_converted_string_models.py replays without any of them.
"""

import json
from pathlib import Path

import numpy as np
import onnx
import tensorflow as tf
import tensorflow_text as tf_text
import tf2onnx
from skl2onnx import to_onnx
from skl2onnx.common.data_types import StringTensorType
from sklearn.feature_extraction import FeatureHasher

LINES = [
    "The quick, brown fox!",
    "",
    "  two  spaces ",
    "password",
    "Zürich ist schön.",
    "Привет, мир",
    "東京 タワー, 333 m",
    "a\0b c",
    "me@example.org wrote: 🧐",
    "x" * 70,
]
GRID = [["a", "b", ""], ["é", "b", "東京"]]
# Each length takes its own path through FarmHash and MurmurHash.
EVERY_LENGTH = [
    "".join(chr(33 + 7 * i % 90) for i in range(n)) for n in [*range(68), 128, 129, 300]
]
PUNCTUATION = r'[!"#$%&()\*\+,-\./:;<=>?@\[\\\]^_`{|}~\']'


def sparse_parts(tensor):
    return tensor.indices, tensor.values, tensor.dense_shape


def regex_split(text, delimiter, keep=""):
    tokens, begin, end = tf_text.regex_split_with_offsets(text, delimiter, keep)
    return tokens.values, begin.values, end.values, tokens.row_splits


def hashed_words(text):
    words = tf.strings.split(tf.strings.regex_replace(text, PUNCTUATION, ""), " ")
    return tf.strings.to_hash_bucket_fast(words.values, 1000), words.row_splits


def ngrams(widths, pad_width, preserve=False):
    return lambda text: tf.raw_ops.StringNGrams(
        data=text,
        data_splits=tf.constant([0, 4, 4, 5, 10], tf.int64),
        separator="|",
        ngram_widths=widths,
        left_pad="<",
        right_pad=">>",
        pad_width=pad_width,
        preserve_short_sequences=preserve,
    )


def replace(pattern, rewrite):
    return lambda text: tf.strings.regex_replace(text, pattern, rewrite)


FUNCTIONS = {
    "hash_fast": (lambda x: tf.strings.to_hash_bucket_fast(x, 2**62 + 1), EVERY_LENGTH + LINES),
    # tf2onnx turns tf.strings.split into the older StringSplit, which gives "" no token.
    "hashed_words": (hashed_words, [line for line in LINES if line]),
    "replace_groups": (replace(r"(\pL+)@(\w+)", r"\2\\\1"), LINES),
    "replace_empty_matches": (replace(r"[a-z]*", "-"), LINES),
    "replace_anchors": (replace(r"^\s+|\s+$|\bb", r"[\0]"), LINES),
    "join": (lambda x: tf.strings.join([x, "·", x], separator="-"), GRID),
    "reduce_join_first": (lambda x: tf.strings.reduce_join(x, 0, separator=", "), GRID),
    "reduce_join_last": (lambda x: tf.strings.reduce_join(x, -1, separator=""), GRID),
    "equal": (lambda x: (x == tf.constant(["a", "b", "東京"]), x != "b"), GRID),
    "split": (lambda x: sparse_parts(tf.compat.v1.string_split(x, " ,")), LINES),
    "split_keeping_empty": (
        lambda x: sparse_parts(tf.compat.v1.string_split(x, " ", skip_empty=False)),
        LINES,
    ),
    # TF-Text cuts a string at NUL.
    "regex_split": (
        lambda x: regex_split(x, r"\s+|\pP", r"\pP"),
        [line for line in LINES if "\0" not in line],
    ),
    "regex_split_anchored": (lambda x: regex_split(x, r"^.|\b "), LINES[:4]),
    # tf2onnx has no converter for these; its custom_ops option passes the nodes through.
    "strip": (lambda x: tf.strings.strip(x), [*LINES, " \t\n\v\f\r", "\u00a0a\u00a0"]),
    "ngrams": (ngrams([1, 2, 3], 0), LINES),
    "ngrams_padded": (ngrams([3, 2], -1), LINES),
    "ngrams_short": (ngrams([5], 1, preserve=True), LINES),
}


def describe(array):
    array = np.asarray(array)
    values = [v.decode() if isinstance(v, bytes) else v for v in array.ravel().tolist()]
    return {"shape": array.shape, "dtype": array.dtype.name, "values": values}


def record(name, model, text, results):
    text = describe(np.array(text, object))
    expected = [describe(result) for result in results]
    return {"name": name, "model": onnx.printer.to_text(model), "text": text, "expected": expected}


def tensorflow_records():
    contrib = "ai.onnx.contrib"
    for name, (function, text) in FUNCTIONS.items():
        signature = [tf.TensorSpec([None] * np.ndim(text), tf.string, name="text")]
        model, _ = tf2onnx.convert.from_function(
            tf.function(function),
            signature,
            opset=17,
            extra_opset=[onnx.helper.make_opsetid(contrib, 1)],
            custom_ops={"StringStrip": contrib, "StringNGrams": contrib},
        )
        yield record(name, model, text, tf.nest.flatten(function(tf.constant(text))))


def scikit_learn_records():
    text = [["a,b,é"], ["b,c,東京"], ["d,d,a"]]
    hasher = FeatureHasher(n_features=8, input_type="string", dtype=np.float32)
    model = to_onnx(
        hasher,
        initial_types=[("text", StringTensorType([None, 1]))],
        options={FeatureHasher: {"separator": ","}},
        target_opset={"": 17, "ai.onnx.contrib": 1},
    )
    hashed = hasher.transform([row[0].split(",") for row in text]).toarray()
    yield record("feature_hasher", model, text, [hashed])


if __name__ == "__main__":
    lines = [json.dumps(r) + "\n" for r in [*tensorflow_records(), *scikit_learn_records()]]
    Path(__file__).with_name("converted_models.jsonl").write_text("".join(lines))
