"""Real tokenizer.json files give what tokenizers gives."""

import random

import pytest
import tokenizers
from sample_texts import AWKWARD, SCALE, code_point_texts, random_texts, real_lines
from tokenizer_oracle import assert_decodes_like, assert_encodes_like

SOURCES = [
    "openai-community/gpt2",
    "google-bert/bert-base-uncased",
    "google-bert/bert-base-cased",
    "google-bert/bert-base-multilingual-cased",
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
    "google-t5/t5-small",
    "openai/whisper-tiny",
    "sentence-transformers/all-MiniLM-L6-v2",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "phi-3.tokenizer.json",
    "clip.tokenizer.json",
]


@pytest.mark.parametrize("source", SOURCES)
def test_same_as_tokenizers(source, hub_file, extra_tokenizer):
    path = hub_file(source, "tokenizer.json") if "/" in source else extra_tokenizer(source)
    reference = tokenizers.Tokenizer.from_file(str(path))
    reference.no_padding()
    reference.no_truncation()
    seeded = random.Random(0)
    texts = AWKWARD + random_texts(seeded, 500 * SCALE) + code_point_texts(max(1, 401 // SCALE**2))
    for name in ("english", "multilingual", "code"):
        lines = real_lines(name, 300 * SCALE)
        texts += [*lines, "\n".join(lines[:100])]

    content = path.read_bytes()
    rows = assert_encodes_like(reference, content, texts)
    size = reference.get_vocab_size()
    rows += [seeded.choices(range(limit), k=6) for limit in (400, size + 9) * 200 * SCALE]
    assert_decodes_like(reference, content, rows)
