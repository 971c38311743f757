"""The limits of docs/limits.md, in a process that has little memory and time."""

import re

from building_blocks import run_python

CASES = r"""
import json, resource
from awkward_cases import with_attribute
from stored_examples import load_examples

EXAMPLES = {example.node.op_type: example for example in load_examples()}
BERT = json.loads(next(a.s for a in EXAMPLES["Tokenizer"].node.attribute if a.name == "tokenizer"))

def attempt(label, name, inputs=None, **attributes):
    example = EXAMPLES[name]
    model = example.model
    for attribute, value in attributes.items():
        model = with_attribute(model, attribute, value)
    feeds = dict(example.feeds)
    for index, value in (inputs or {}).items():
        feeds[f"input{index}"] = np.array(value, feeds[f"input{index}"].dtype)
    options = ort.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, 2
    try:
        core.session(model, options, backend=BACKEND).run(None, feeds)
        print(label, "ran")
    except Exception as error:
        print(label, repr(str(error).partition(f"{name}: ")[2].partition("\n")[0]))

def tokenizer(**parts):
    return json.dumps(BERT | parts)

core.build(backend=BACKEND)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**31,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))

attempt("segment", "SegmentSum", {1: [0, 0, 2**40]})
attempt("padding", "GPT2Tokenizer", padding_length=2**40)
attempt("broadcast", "StringEqual", {0: [["a"]] * 70_000, 1: ["a"] * 70_000})
attempt("text", "StringJoin", {0: [[""] * 5000], 1: ["-" * 2**20]})
attempt("fft", "StftNorm", {1: [2**22 + 1], 4: [2**22 + 1]})
attempt("ngram", "StringNGrams", ngram_widths=[1025])
attempt("nbest", "SentencepieceTokenizer", {1: [513], 2: [0.1]})
attempt("nesting", "StringECMARegexReplace", {1: ["(" * 101 + "a" + ")" * 101]})
attempt("backtracking", "StringECMARegexReplace", {0: ["a" * 80 + "!"], 1: ["(a|aa)+\\1$"]})
attempt("id", "GPT2Tokenizer", vocab=json.dumps({"a": 2**24}), merges="#version")
attempt("json", "Tokenizer", tokenizer='{"model":' + "[" * 10**6)
attempt("long word", "Tokenizer", {0: ["a" * 2**20], 1: [""]})
attempt("long match", "StringECMARegexReplace", {0: ["ab" * 2**16], 1: ["(a|b)*"]})
steps = lambda step, count: {"type": "Sequence", "normalizers": [step] * count}
double = {"type": "Replace", "pattern": {"String": "l"}, "content": "ll"}
attempt("growth", "Tokenizer", tokenizer=tokenizer(normalizer=steps(double, 60)))
attempt("some growth", "Tokenizer", {0: ["l" * 40], 1: [""]},
        tokenizer=tokenizer(normalizer=steps(double, 7)))
attempt("more growth", "Tokenizer", {0: ["l" * 40], 1: [""]},
        tokenizer=tokenizer(normalizer=steps(double, 8)))
rare = {"type": "Replace", "pattern": {"Regex": "q+"}, "content": "--"}
attempt("no growth", "Tokenizer", tokenizer=tokenizer(normalizer=steps(rare, 60)))
attempt("growth in one step", "Tokenizer", {0: ["q-" * 2**16], 1: [""]},
        tokenizer=tokenizer(normalizer=rare | {"content": "x" * 2**20}))
added = BERT["added_tokens"][0] | {"content": "hello", "normalized": True}
attempt("added token", "Tokenizer",
        tokenizer=tokenizer(normalizer=steps(double, 60), added_tokens=[added]))
spelling = dict(type="ByteLevel", add_prefix_space=False, trim_offsets=False, use_regex=False)
attempt("pre-tokenizers", "Tokenizer", {0: ["東"], 1: [""]},
        tokenizer=tokenizer(pre_tokenizer={"type": "Sequence", "pretokenizers": [spelling] * 60}))
any_double = double | {"pattern": {"Regex": "."}}
attempt("decoders", "Detokenizer",
        tokenizer=tokenizer(decoder={"type": "Sequence", "decoders": [any_double] * 60}))
attempt("pair", "Tokenizer", {0: ["a " * 20_000], 1: ["b " * 20_000]}, max_length=5)
attempt("older pair", "BertTokenizer", {0: ["a " * 20_000] * 2}, max_length=5)
long = "a" * 8001
attempt("added size", "Tokenizer", tokenizer=tokenizer(added_tokens=[added | {"content": long}]))
attempt("piece size", "Tokenizer",
        tokenizer=tokenizer(model={"type": "Unigram", "unk_id": 0, "vocab": [[long, 0]]}))
attempt("word size", "WordpieceTokenizer", vocab=json.dumps({long: 0}))
attempt("older added size", "GPT2Tokenizer", added_token=f"{long}=9")
attempt("trie size", "TrieTokenizer", vocab=f"1 '{long}' 8001")
template = dict(type="TemplateProcessing", single=[], special_tokens={},
                pair=[{"Sequence": {"id": "A", "type_id": 0}}] * 257)
attempt("template", "Tokenizer", tokenizer=tokenizer(post_processor=template))
attempt("components", "Tokenizer", tokenizer=tokenizer(normalizer=steps({"type": "NFC"}, 257)))
attempt("few enough", "Tokenizer", tokenizer=tokenizer(normalizer=steps({"type": "NFC"}, 256)))
"""

OUTCOMES = {
    "segment": "past the limit of 4294967296",
    "padding": "past the limit|padding_length",
    "broadcast": "past the limit",
    "text": "ORTX_MAX_OUTPUT_BYTES",
    "fft": "4194304",
    "ngram": "1024",
    "nbest": "512",
    "nesting": "deep|nest",
    "backtracking": "limit|work|time",
    "id": "16777216|16777215",
    "json": "JSON|json",
    "long word": "ran$",
    "long match": "ran$",
    "growth": "times as long",
    "some growth": "ran$",
    "more growth": "times as long",
    "no growth": "ran$",
    "growth in one step": "times as long",
    "added token": "times as long",
    "pre-tokenizers": "times as long",
    "decoders": "times as long",
    "pair": "ran$",
    "older pair": "ran$",
    **{f"{kind} size": "8000" for kind in ("added", "piece", "word", "older added", "trie")},
    "template": "at most 256",
    "components": "256",
    "few enough": "ran$",
}


def test_limits_under_a_cap_on_memory_and_time(backend):
    printed = run_python(f"BACKEND = {backend!r}\n{CASES}").stdout.splitlines()
    for line, (label, pattern) in zip(printed, OUTCOMES.items(), strict=True):
        assert re.match(f"{label} .*({pattern})", line), line


def test_the_output_limit_can_be_changed():
    code = 'core.session(one_node("NegPos", outputs=[1, 1])).run(None, {"x0": floats(1, 2, 3)})'
    refused = run_python(code, check=False, ORTX_MAX_OUTPUT_BYTES=11)
    assert "past the limit of 11 bytes" in refused.stderr
    assert run_python(code, ORTX_MAX_OUTPUT_BYTES=12).stderr == ""


def test_the_output_limit_holds_for_an_operator_that_does_not_check_its_text(backend):
    code = f"""
    model = one_node("TrieDetokenizer", [7], [8], vocab="1 '%s' 1000" % ("a" * 1000))
    session = core.session(model, backend={backend!r})
    print(sum(map(len, session.run(None, {{"x0": np.ones((100, 1), np.int64)}})[0])))
    session.run(None, {{"x0": np.ones((101, 1), np.int64)}})
    """
    result = run_python(code, check=False, ORTX_MAX_OUTPUT_BYTES=100_000)
    assert result.stdout == "100000\n"
    assert re.search(
        "TrieDetokenizer: .*text of an output is past the limit of 100000", result.stderr
    )
