"""Generated combinations of components give what tokenizers gives."""

import json
import random

import pytest
import tokenizers
from generated_tokenizers import KNOWN_PATTERNS, Generator
from sample_texts import AWKWARD, SCALE, code_point_texts, random_texts
from tokenizer_oracle import assert_decodes_like, assert_encodes_like


@pytest.mark.parametrize("seed", range(150 * SCALE))
def test_generated_tokenizer(seed):
    seeded = random.Random(seed)
    content = Generator(seeded).tokenizer()
    reference = tokenizers.Tokenizer.from_str(content)
    texts = AWKWARD + random_texts(seeded, 200)
    pairs = seeded.sample(texts, len(texts)) if seeded.random() < 0.3 else None
    options = {"add_special_tokens": seeded.random() < 0.8}
    if seeded.random() < 0.2:
        options["split_special_tokens"] = reference.encode_special_tokens = True
    if seeded.random() < 0.3:
        options["max_length"] = seeded.randrange(6, 14)
        options["truncation_side"] = seeded.choice(["left", "right"])
        reference.enable_truncation(options["max_length"], direction=options["truncation_side"])

    rows = assert_encodes_like(reference, content, texts, pairs, **options)
    size = reference.get_vocab_size()
    rows += [seeded.choices(range(size + 2), k=seeded.randrange(6)) for _ in range(100)]
    assert_decodes_like(reference, content, rows)

    # The fallback truncates by itself, and tries steps apart to watch the text grow.
    few = slice(None, None, 10)
    assert_encodes_like(reference, content, texts[few], pairs and pairs[few], "python", **options)
    assert_decodes_like(reference, content, rows[few], "python")


@pytest.mark.parametrize("name", KNOWN_PATTERNS)
def test_known_pattern_splits_like_the_regex(name):
    """Every word is one unknown token, so that the offsets are the splits."""
    pattern = {"Regex": KNOWN_PATTERNS[name]}
    split = {"type": "Split", "pattern": pattern, "behavior": "Removed", "invert": True}
    model = {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"}
    content = json.dumps({"pre_tokenizer": split, "model": model})
    texts = AWKWARD + random_texts(random.Random(0), 3000 * SCALE)
    texts += code_point_texts(max(1, 401 // SCALE**2))
    assert_encodes_like(tokenizers.Tokenizer.from_str(content), content, texts)
