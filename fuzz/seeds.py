"""Valid first inputs for each target, made with the tests' own generators."""

import base64
import json
import re
from random import Random
from typing import NamedTuple

import numpy as np
from generated_tokenizers import KNOWN_PATTERNS, Generator
from onnx import helper
from random_patterns import random_pattern
from sample_texts import AWKWARD, random_texts
from sentencepiece import SentencePieceNormalizer
from stored_examples import load_examples
from test_sentencepiece import TRAINING, trained

from ortx_core import Tensor, opaque
from ortx_core.inventory import operator_reports
from ortx_core.manifest import manifest_text
from ortx_core.opaque_types import pack

RULES = [("A", "a"), ("ﬁ", "fi"), ("e\u0301", "é"), ("\t", " "), ("\u200b", ""), ("ab", " x ")]
SYNTAX = [
    r"(?i:'s|k)[^a[b]][a-c&&b]\p{^Han}\h\R",
    r"(?<name>a)\k<name>\1(?<=^|\s)(?<!b)(?>c++)",
    r"(?x) a{,2} # c",
    r"\x41\u00e9\u{1F600}\x{41}\ud83d\ude00\cA\012[\b\d-x][^]",
    r"(?P<name>\Qa.\E)\pL\C\A\z(?U)[[:^alpha:]]",
]


def call(operator, **fields):
    """The text of one call. A list is a tensor, and anything else one value."""

    def spell(value):
        if isinstance(value, str | bytes):
            return value if isinstance(value, bytes) else value.encode()
        return str(int(value) if isinstance(value, bool) else value).encode()

    text = operator.encode()
    for name, value in fields.items():
        if isinstance(value, list | np.ndarray):
            array = np.array(value, object)
            is_text = array.size and isinstance(array.flat[0], str)
            name += str(list(array.shape)).replace(" ", "") + "*1" * is_text
            value = (b"\x1f" if is_text else b" ").join(map(spell, array.flat))
        text += b"\n@" + name.encode() + b"=" + spell(value)
    return text


def texts(random):
    return [*random_texts(random, 2), random.choice(AWKWARD)]


def ids(random):
    return [random.choices(range(20), k=6) for _ in range(2)]


def stored_calls():
    """(target, call) for every overload of the stored models, with each attribute spelt out."""
    operators = {report.operator.name: report.operator for report in operator_reports()}
    for example in load_examples():
        operator = operators[example.node.op_type]
        signature = operator.signatures[0]
        fields = {a.name: a.plain_default for a in signature.attributes if a.default is not None}
        fields |= {a.name: helper.get_attribute_value(a) for a in example.node.attribute}
        wired = zip(signature.inputs, example.node.input, strict=False)
        fields |= {parameter.name: example.feeds[name] for parameter, name in wired if name}
        kinds = {
            "sentencepiece": "^Sentencepiece",
            "tokenizer_json": "^(Tokenizer|Detokenizer|HfJson)",
            "regex": "Regex",
            "vocabularies": "okenizer|Decoder|Mapping|Vector",
            "tensors": "",
        }
        target = next(kind for kind, names in kinds.items() if re.search(names, operator.name))
        for overload in range(len(operator.overloads)):
            yield target, call(operator.name, **fields, overload=overload, omit=0)


def small_normalizer_spec():
    return SentencePieceNormalizer(norm_map=RULES).serialized_normalizer_spec()


def protobuf_fields(message):
    """(number, content) of the leading fields that have a size."""
    while message and message[0] & 7 == 2:
        end = next(i for i in range(1, 9) if message[i] < 0x80) + 1
        size = sum((byte & 0x7F) << 7 * i for i, byte in enumerate(message[1:end]))
        yield message[0] >> 3, message[: end + size], message[end : end + size]
        message = message[end + size :]


def sentencepiece(random):
    spec = small_normalizer_spec()
    sized_spec = bytes([len(spec) & 0x7F | 0x80, len(spec) >> 7]) + spec
    for kind in ("unigram", "bpe", "word", "char"):
        for variant, options in enumerate(TRAINING):
            if kind == "word" and "user_defined_symbols" in options:
                continue
            # The usual character map would be 99% of the input.
            parts = list(protobuf_fields(trained(kind, variant)))
            pieces = [whole for number, whole, _ in parts if number == 1]
            model = b"".join(pieces[: 50 + 256 * options.get("byte_fallback", False)])
            model += b"".join(whole for number, whole, _ in parts if number == 2)
            model += b"\x1a" + sized_spec + (b"\x2a" + sized_spec) * (variant == 3)
            model += b"\x1a\x06" + bytes([0x18, variant != 3, 0x20, variant != 2, 0x28, 1])
            flags = {name: random.random() < 0.5 for name in ("add_bos", "reverse", "fairseq")}
            sampling = random.choice([(0, 0), (0, 0), (-1, 0.5), (4, 0.5)])
            flags |= dict(zip(("nbest_size", "alpha"), sampling, strict=True))
            flags |= {"add_eos": True, "omit": random.choice([0, 255])}
            yield call("SentencepieceTokenizer", model=model, text=texts(random), **flags)
            yield call("SentencepieceDecoder", model=model, ids=ids(random), fairseq=False)
        as_text = {"tokenizer": base64.b64encode(model), "format": "sentencepiece"}
        yield call("Tokenizer", **as_text, text=texts(random), add_bos=True)
        yield call("Detokenizer", **as_text, input_ids=ids(random))


class SmallGenerator(Generator):
    def normalizer(self):
        normalizer = super().normalizer()
        if "precompiled_charsmap" in normalizer:
            fields = {number: data for number, _, data in protobuf_fields(small_normalizer_spec())}
            normalizer["precompiled_charsmap"] = base64.b64encode(fields[2]).decode()
        return normalizer

    def model(self, words):
        self.words = [word[:12] for word in words[:8]]
        model = super().model(list(self.words))
        vocabulary = model["vocab"]
        if self.flag(0.1):
            return model
        kept = [each for each in vocabulary if not re.search("<0x(?!41|C3|A9)", str(each))]
        is_list = isinstance(vocabulary, list)
        return model | {"vocab": kept if is_list else {token: i for i, token in enumerate(kept)}}


def compact(description):
    return json.dumps(description, ensure_ascii=False, separators=(",", ":"))


def tokenizer_json(random):
    for _ in range(150):
        generator = SmallGenerator(random)
        tokenizer = compact(json.loads(generator.tokenizer()))
        text = [" ".join(generator.words), *texts(random)]
        options = random.choice(
            [
                {"ragged": True, "split_special_tokens": generator.flag()},
                {"text_pair": text[::-1], "max_length": 9, "truncation_side": "left"},
                {"max_length": 12, "padding": "max_length", "padding_side": "left"},
                {"add_special_tokens": False, "pad_to_multiple_of": 4},
            ]
        )
        omit = random.choice([0, 255])
        yield call("Tokenizer", tokenizer=tokenizer, text=text, omit=omit, **options)
        if generator.flag():
            yield call("Detokenizer", tokenizer=tokenizer, input_ids=ids(random))
    config = compact({"add_bos_token": True, "bos_token": {"content": "x"}, "pad_token": "y"})
    yield call("HfJsonTokenizer", tokenizer_vocab=tokenizer, tokenizer_config=config, text=text)


def vocabularies(random):
    for target, stored in stored_calls():
        if target == "vocabularies":
            text = call("", text=texts(random))
            yield re.sub(rb"\n@text\[.*?(?=\n@)", lambda _, text=text: text, stored, flags=re.S)
            yield stored.replace(b"@added_token=", b"@added_token=<m>=40\n[X]=41")
    escapes = "1 b'\\xff' 1\r\n2 '\\u00e9\\n' 3\n3 \"\\U0001F600'\" 5\n"
    yield call("TrieTokenizer", vocab=escapes, text=["é\n😀'"])


def regex(random):
    patterns = [random_pattern(random, openings=["(?=", "(?!"][: n % 3]) for n in range(30)]
    for pattern in [*patterns, *SYNTAX, *KNOWN_PATTERNS.values()]:
        text = texts(random)
        replace = {"text": text, "pattern": pattern, "global_replace": True}
        split = {"text": text, "delimiter": pattern, "keep": [random.choice(["", r"\s"])]}
        yield call("StringRegexReplace", **replace, rewrite=r"<\0\\>")
        yield call("StringECMARegexReplace", **replace, rewrite="$&$1$`$'$$", ignore_case=False)
        yield call("StringRegexSplitWithOffsets", **split)
        yield call("StringECMARegexSplitWithOffsets", **split, ignore_case=True)
        yield call("StringRegexExtract", text=text, pattern=pattern)
        step = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated"}
        model = {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"}
        tokenizer = compact({"pre_tokenizer": step | {"invert": False}, "model": model})
        yield call("Tokenizer", tokenizer=tokenizer, text=text)


def tensors(random):
    for form in ("NFC", "NFD", "NFKC", "NFKD"):
        yield call("StringNormalize", text=texts(random), form=form, casefold=1, strip_accents=1)


@opaque("fuzz")
class Record(NamedTuple):
    a: Tensor[np.int64]
    b: Tensor[str]
    c: Tensor[np.uint8]


def host_formats(random):
    entries = [("plugin", "0f", "a b.so"), ("library", "/c"), ("python", "d#0"), ("override", "e")]
    yield manifest_text(entries).encode()
    for shape in [(), (0,), (3,), (2, 0, 1)]:
        strings = np.resize(np.array(texts(random), object), shape)
        yield pack(Record(np.ones(shape, np.int64), strings, np.ones(shape, np.uint8))).tobytes()


TARGETS = {
    make.__name__: make
    for make in (tokenizer_json, sentencepiece, vocabularies, regex, tensors, host_formats)
}


def seeds(target):
    stored = [text for name, text in stored_calls() if name == target]
    return [*stored, *TARGETS[target](Random(0))]
