"""Small tokenizer.json files: two ordinary ones, and random combinations of components."""

import base64
import functools
import json

import tokenizers
from sample_texts import random_texts
from sentencepiece import SentencePieceNormalizer

CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
SPACES = r"|\s*[\r\n]+|\s+(?!\S)|\s+"
UPPER, LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
PREFIX = r"[^\r\n\p{L}\p{N}]?"
KNOWN_PATTERNS = {
    "gpt2": r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+",
    "llama3": CONTRACTION + "|" + PREFIX + r"\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*" + SPACES,
    "qwen2": CONTRACTION + "|" + PREFIX + r"\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*" + SPACES,
    "qwen3.5": f"{CONTRACTION}|{PREFIX}"
    + r"[\p{L}\p{M}]+|\p{N}| ?[^\s\p{L}\p{M}\p{N}]+[\r\n]*"
    + SPACES,
    "o200k": f"{PREFIX}{UPPER}*{LOWER}+{CONTRACTION}?|{PREFIX}{UPPER}+{LOWER}*{CONTRACTION}?"
    + r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*"
    + SPACES,
    "tekken": f"{PREFIX}{UPPER}*{LOWER}+|{PREFIX}{UPPER}+{LOWER}*"
    + r"|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*"
    + SPACES,
    "clip": r"'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+",
}
KNOWN_PATTERNS["o200k, unescaped"] = KNOWN_PATTERNS["o200k"].replace(r"\r\n", "\r\n")
OTHER_PATTERNS = [r"\s+", r" {2,}", r"\p{N}{1,3}", r"\w+", r"b*", r" ?[^(\s|[.,!?…。，])]+", "e$"]
BEHAVIORS = ["Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"]


@functools.cache
def character_map():
    spec = SentencePieceNormalizer(rule_name="nmt_nfkc").serialized_normalizer_spec()
    # After the name comes field 2: a tag, a size of three bytes, and the map.
    start = spec.index(b"\x12", 2 + spec[1])
    size = sum((byte & 0x7F) << 7 * i for i, byte in enumerate(spec[start + 1 : start + 4]))
    return base64.b64encode(spec[start + 4 : start + 4 + size]).decode()


@functools.cache
def small_bert():
    specials = ["[UNK]", "[CLS]", "[SEP]", "[PAD]"]
    tokens = [*specials, *"abcde日", "the", "ab", "##ing", *("##" + each for each in "abcde")]
    vocabulary = {token: i for i, token in enumerate(tokens)}
    return tokenizers.BertWordPieceTokenizer(vocabulary).to_str()


@functools.cache
def small_byte_level():
    merges = [
        ("a", "b"),
        ("t", "h"),
        ("th", "e"),
        ("a", "a"),
        ("aa", "aa"),
        ("Ġ", "the"),
        ("b", "a"),
    ]
    tokens = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet()) + [a + b for a, b in merges]
    tokenizer = tokenizers.ByteLevelBPETokenizer({t: i for i, t in enumerate(tokens)}, merges)
    tokenizer.add_special_tokens(["<|endoftext|>"])
    return tokenizer.to_str()


class Generator:
    def __init__(self, random):
        self.random, self.pick = random, random.choice

    def flag(self, chance=0.5):
        return self.random.random() < chance

    def component(self, **kinds):
        kind = self.pick(list(kinds))
        return {"type": kind.rstrip("_"), **kinds[kind]}

    def sequence(self, key, make, most=3):
        items = [make() for _ in range(self.random.randrange(most + 1))]
        return {"type": "Sequence", key: items} if len(items) > 1 else [*items, None][0]

    def pattern(self, regexes):
        if self.flag(0.35):
            return {"String": self.pick([" ", " ", "▁", "ab", "e", ".", "b c"])}
        return {"Regex": self.pick(regexes)}

    def metaspace(self):
        scheme = self.pick(["always", "first", "never"])
        return {"replacement": self.pick("▁▁▁_"), "prepend_scheme": scheme, "split": self.flag()}

    def byte_level(self):
        return {
            "add_prefix_space": self.flag(0.3),
            "trim_offsets": self.flag(),
            "use_regex": self.flag(0.7),
        }

    def normalizer(self):
        plain = ("NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents", "Nmt", "ByteLevel")
        bert = {key: self.flag(0.7) for key in ("clean_text", "handle_chinese_chars", "lowercase")}
        return self.component(
            **{kind: {} for kind in plain},
            BertNormalizer={**bert, "strip_accents": self.pick([None, True, False])},
            Strip={"strip_left": self.flag(), "strip_right": self.flag()},
            Prepend={"prepend": self.pick(["▁", " ", "ab"])},
            Replace={
                "pattern": self.pattern([r"\s+", " {2,}", r"\w\.", "e$"]),
                "content": self.pick(["▁", " ", "", "xy"]),
            },
            Replace_={"pattern": {"String": " "}, "content": "▁"},
            Precompiled={"precompiled_charsmap": character_map()},
        )

    def pre_tokenizer(self):
        known = {"Regex": self.pick(list(KNOWN_PATTERNS.values()))}
        keeps_matches = self.flag(0.3)
        return self.component(
            BertPreTokenizer={},
            Whitespace={},
            WhitespaceSplit={},
            UnicodeScripts={},
            ByteLevel=self.byte_level(),
            ByteLevel_=self.byte_level(),
            Metaspace=self.metaspace(),
            Metaspace_=self.metaspace(),
            CharDelimiterSplit={"delimiter": self.pick(" a▁")},
            Digits={"individual_digits": self.flag()},
            FixedLength={"length": self.pick([1, 3])},
            Punctuation={"behavior": self.pick(BEHAVIORS)},
            Split={
                "pattern": self.pattern([*OTHER_PATTERNS, known["Regex"]]),
                "behavior": self.pick(BEHAVIORS),
                "invert": self.flag(0.3),
            },
            Split_={
                "pattern": known,
                "behavior": "Removed" if keeps_matches else "Isolated",
                "invert": keeps_matches,
            },
        )

    def post_processor(self):
        def template(*names):
            return [
                {"Sequence" if name in "AB" else "SpecialToken": {"id": name, "type_id": i // 2}}
                for i, name in enumerate(names)
            ]

        ends = {"cls": ["x", 1], "sep": ["y", 2]}
        specials = {
            name: {"id": name, "ids": ids, "tokens": [name] * len(ids)}
            for name, ids in {"x": [1], "y": [2, 3]}.items()
        }
        main = self.component(
            BertProcessing=ends,
            RobertaProcessing={
                **ends,
                "trim_offsets": self.flag(),
                "add_prefix_space": self.flag(),
            },
            TemplateProcessing={
                "single": template(*self.pick(["xAy", "A", "Ay"])),
                "pair": template(*self.pick(["xAyBy", "AB", "ByA"])),
                "special_tokens": specials,
            },
        )
        trim = {"type": "ByteLevel", **self.byte_level()}
        both = {"type": "Sequence", "processors": self.random.sample([trim, main], 2)}
        return self.pick([None, main, trim, both])

    def decoder(self):
        return self.component(
            ByteLevel=self.byte_level(),
            ByteFallback={},
            Fuse={},
            Metaspace=self.metaspace(),
            WordPiece={"prefix": "##", "cleanup": self.flag()},
            BPEDecoder={"suffix": "</w>"},
            CTC={"pad_token": "a", "word_delimiter_token": "e", "cleanup": self.flag()},
            Replace={"pattern": self.pattern(OTHER_PATTERNS), "content": self.pick([" ", "", "é"])},
            Strip={"content": self.pick(" ▁a"), "start": self.pick([0, 1, 2]), "stop": 0},
        )

    def added_tokens(self):
        contents = self.random.sample(
            ["<s>", "[X]", "<m>", "ab c", "ing", "É", "日本", "<", "  ", " ab"], 3
        )
        flags = ("single_word", "lstrip", "rstrip", "normalized", "special")
        return [
            {"id": 0, "content": content, **{flag: self.flag(0.3) for flag in flags}}
            for content in contents[: self.random.randrange(4)]
        ]

    def bpe(self, words, tokens):
        prefix, suffix = self.pick([("", ""), ("", ""), ("", ""), ("##", ""), ("", "</w>")])
        spelt = [
            [prefix * (i > 0) + c + suffix * (i == len(word) - 1) for i, c in enumerate(word)]
            for word in words
        ]
        # Only some vocabularies have tokens that span a space.
        spans_spaces = self.flag(0.3)
        tokens += [symbol for word in spelt for symbol in word]
        merges = []
        for _ in range(80):
            word = self.pick(spelt)
            i = self.random.randrange(len(word))
            if i == 0 or (
                word[i][0] in " ▁_" and not spans_spaces and word[i - 1][-1] not in " ▁_"
            ):
                continue
            merges.append(word[i - 1 : i + 1])
            word[i - 1 : i + 1] = [word[i - 1] + word[i][len(prefix) :]]
            tokens.append(word[i - 1])
        # With an affix, tokenizers gives fallback bytes offsets that lie outside the word.
        byte_fallback = self.flag(0.3) and not prefix + suffix
        return {
            "type": "BPE",
            "unk_token": self.pick(["<unk>", "<unk>", None]),
            "continuing_subword_prefix": prefix or None,
            "end_of_word_suffix": suffix,
            "fuse_unk": self.flag(),
            "byte_fallback": byte_fallback,
            "ignore_merges": self.flag(0.2),
            "merges": merges,
        }

    def model(self, words):
        tokens = ["<unk>", "x", "y", "z", *(f"<0x{byte:02X}>" for byte in range(0xF0))]
        parts = [
            word[start : start + self.pick([1, 1, 2, 3, 5])]
            for word in words
            for start in (0, len(word) // 2)
        ]
        kind = self.pick(["BPE", "BPE", "WordPiece", "WordLevel", "Unigram"])
        if kind == "Unigram":
            # Few different scores make for many ties.
            scores = [-1.5, -2.1, -3.3, -7.123456789012345, -10.000000953674316]
            vocabulary = [[each, self.pick(scores)] for each in dict.fromkeys(tokens + parts)]
            return {"type": kind, "unk_id": 0, "vocab": vocabulary, "byte_fallback": self.flag()}
        if kind == "BPE":
            if self.flag():
                words += tokenizers.pre_tokenizers.ByteLevel.alphabet()
            model = self.bpe(sorted(words), tokens)
        else:
            model = {"type": kind, "unk_token": "<unk>"}
            tokens += words if kind == "WordLevel" else parts + ["##" + each for each in parts]
        if kind == "WordPiece":
            model |= {"continuing_subword_prefix": "##", "max_input_chars_per_word": 9}
        return model | {"vocab": {token: i for i, token in enumerate(dict.fromkeys(tokens))}}

    def tokenizer(self):
        description = {
            "normalizer": self.sequence("normalizers", self.normalizer),
            "pre_tokenizer": self.sequence("pretokenizers", self.pre_tokenizer),
            "post_processor": self.post_processor(),
            "decoder": self.sequence("decoders", self.decoder),
            "model": {"type": "WordLevel", "vocab": {}, "unk_token": ""},
        }
        draft = tokenizers.Tokenizer.from_str(json.dumps(description))
        words = ["a"]
        for text in random_texts(self.random, 60):
            text = draft.normalizer.normalize_str(text) if draft.normalizer else text
            split = draft.pre_tokenizer.pre_tokenize_str(text) if draft.pre_tokenizer else [[text]]
            words += [word[0] for word in split if word[0]]
        description |= {"model": self.model(words), "added_tokens": self.added_tokens()}
        for token in description["added_tokens"]:
            if draft.normalizer is not None and not draft.normalizer.normalize_str(
                token["content"]
            ):
                token["normalized"] = False
        return json.dumps(description)
