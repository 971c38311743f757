"""Every string operator beside onnxruntime-extensions', on real text at three sizes.

"floor" is an Identity model on the same strings: what Python's conversions cost any operator.
"standard" is ONNX Runtime's own operator, where it has one that does the same.
"""

import functools
import itertools
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from harness import Suite
from numpy.typing import NDArray
from report import Figures
from trials import Trial, one_node_model, open_session, peak_memory, run_model

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))
from corpus import lines

Strings = NDArray[np.object_]
SIZES = {"one": 1, "medium": 1_000, "large": 100_000}
SCRIPTS = ("ascii", "other")
TABLE_SIZE = 5_000


@functools.cache
def phrases(script: str, count: int) -> Strings:
    """Real lines, cut to 20 to 60 characters; "other" ones all hold more than ASCII."""
    source = lines("english" if script == "ascii" else "multilingual", 2 * count + 100)
    cut = (line[: 20 + i % 41] for i, line in enumerate(source))
    chosen = (line for line in cut if line.isascii() == (script == "ascii"))
    return np.array(list(itertools.islice(itertools.cycle(chosen), count)), dtype=object)


@functools.cache
def words(script: str, count: int) -> Strings:
    found = (word for line in phrases(script, count) for word in line.split())
    return np.array(list(itertools.islice(found, count)), dtype=object)


def one(value: Any) -> NDArray[Any]:
    return np.array([value], dtype=object if isinstance(value, str) else None)


def table(script: str, value: Callable[[int, str], str]) -> str:
    keys = itertools.islice(dict.fromkeys(words(script, SIZES["large"])), TABLE_SIZE)
    return "\n".join(f"{key}\t{value(i, key)}" for i, key in enumerate(keys))


def vector_table(script: str) -> str:
    return table(script, lambda i, _: f"{i} {i + 1} {i + 2}")


def vectors(text: Strings) -> NDArray[np.int64]:
    return np.random.default_rng(0).integers(0, 5 * TABLE_SIZE // 4, (text.size, 1)) + np.arange(3)


def mask(text: Strings) -> NDArray[np.bool_]:
    return np.random.default_rng(1).random(text.size) < 0.6


def half_equal(text: Strings) -> Strings:
    return np.where(mask(text), text, text[::-1])


class Case(NamedTuple):
    """The part of the name before a colon is the operator's. `inputs` makes the inputs from the
    text, and `attributes` the attributes from the script's name."""

    name: str
    outputs: Sequence[Any]
    inputs: Callable[[Strings], Sequence[NDArray[Any]]] = lambda text: [text]
    attributes: Callable[[str], Mapping[str, Any]] = lambda _: {}
    text: Callable[[str, int], Strings] = phrases
    standard: str = ""


def with_scalars(*values: Any) -> Callable[[Strings], Sequence[NDArray[Any]]]:
    return lambda text: [text, *map(one, values)]


TEXT, INTEGERS = [object], [np.int64]
TOKENS = [object, np.int64, np.int64, np.int64]
SHARED_CASES = [
    Case("StringUpper", TEXT),
    Case("StringLower", TEXT),
    Case("StringStrip", TEXT),
    Case("StringLength", INTEGERS),
    Case("StringConcat", TEXT, lambda text: [text, text[::-1].copy()], standard="StringConcat"),
    Case("StringEqual", [bool], lambda text: [text, half_equal(text)], standard="Equal"),
    Case("StringToHashBucket", INTEGERS, with_scalars(1_000_003)),
    Case("StringToHashBucketFast", INTEGERS, with_scalars(1_000_003)),
    Case("StringJoin", TEXT, lambda t: [t.reshape(-1, min(t.size, 4)), one(" "), one(1)]),
    Case("StringSplit", [np.int64, object, np.int64], with_scalars(" ", True)),
    Case("MaskedFill", TEXT, lambda text: [text, mask(text)]),
    Case("StringRegexReplace:class", TEXT, with_scalars(r"[[:punct:]]|\d+", " ")),
    Case("StringRegexReplace:groups", TEXT, with_scalars(r"(\w+)[-.](\w+)", r"\2 \1")),
    Case("StringECMARegexReplace", TEXT, with_scalars(r"[[:punct:]]|\d+", " ")),
    Case("StringRegexSplitWithOffsets", TOKENS, with_scalars(r"(\s+|[,.])", "[,.]")),
    Case("StringECMARegexSplitWithOffsets", TOKENS, with_scalars(r"\s+|[,.]", "[,.]")),
    Case(
        "StringMapping",
        TEXT,
        attributes=lambda script: {"map": table(script, lambda _, key: key.upper())},
        text=words,
    ),
    Case(
        "StringToVector",
        INTEGERS,
        attributes=lambda script: {"map": vector_table(script), "unk": "0 0 0"},
        text=words,
    ),
    Case(
        "VectorToString",
        TEXT,
        lambda text: [vectors(text)],
        lambda script: {"map": vector_table(script), "unk": "?"},
        text=words,
    ),
]
OWN_CASES = [
    Case("StringNormalize:NFKC", TEXT, attributes=lambda _: {"form": "NFKC"}),
    Case("StringNormalize:fold", TEXT, attributes=lambda _: {"casefold": 1, "strip_accents": 1}),
    Case("StringSubstring", TEXT, with_scalars(5, 12)),
    Case("StringRegexExtract", TEXT, with_scalars(r"(\pL+),")),
    Case(
        "StringNGrams",
        [object, np.int64],
        lambda text: [text, np.append(np.arange(0, text.size, 10), text.size)],
        lambda _: {"ngram_widths": [1, 2]},
        text=words,
    ),
]
ALL_CASES = SHARED_CASES + OWN_CASES


def model_and_feeds(case: Case, script: str, text: Strings, standard: bool = False) -> Any:
    feeds = {f"input{i}": value for i, value in enumerate(case.inputs(text))}
    if standard:
        return one_node_model(case.standard, feeds, case.outputs, domain="", opset=20), feeds
    op_type = case.name.partition(":")[0]
    return one_node_model(op_type, feeds, case.outputs, **case.attributes(script)), feeds


def timing(contender: str, case: Case, script: str, count: int) -> Trial:
    text = case.text(script, count)
    if contender == "floor":
        return run_model("", one_node_model("Identity", {"x": text}, TEXT, domain=""), {"x": text})
    return run_model(contender, *model_and_feeds(case, script, text, contender == "standard"))


def growth(case: Case, layout: str, count: int) -> Trial:
    """The time and memory for `count` strings, as they are or joined into one."""
    text = case.text("other", count)
    model, feeds = model_and_feeds(case, "other", one(" ".join(text)) if layout == "long" else text)

    def memory() -> float:
        session = open_session("ortx", model)
        return peak_memory(lambda: session.run(None, feeds))

    used, timed = memory(), run_model("ortx", model, feeds)
    return Trial(timed.round, lambda: timed.figures() | {"memory": used})


def worst_growth(metric: str, floor: float, figures: Figures) -> float:
    """Figures under `floor` are too small to measure, and count as that."""
    return max(
        figures[f"{name}/10x"]["ortx"][metric] / max(floor, figures[f"{name}/1x"]["ortx"][metric])
        for name in GROWTH_CASES
    )


suite = Suite("strings")
for case, script, (size, count) in itertools.product(ALL_CASES, SCRIPTS, SIZES.items()):
    names = ["ortx", *["extensions"] * (case in SHARED_CASES), *["standard"] * bool(case.standard)]
    # The floor depends only on the text: one operator shows it for phrases, and one for words.
    names += ["floor"] * (case.name in ("StringUpper", "StringMapping"))
    suite.case(
        f"{case.name}/{script}/{size}",
        {name: functools.partial(timing, name, case, script, count) for name in names},
    )

GROWTH_CASES = {
    f"growth/{case.name}/{layout}": (case, layout)
    for case in ALL_CASES
    for layout in (("many", "long") if case.text is phrases else ("many",))
}
for name, (case, layout) in GROWTH_CASES.items():
    for factor in (1, 10):
        suite.case(
            f"{name}/{factor}x", {"ortx": functools.partial(growth, case, layout, 2_000 * factor)}
        )

PEER = ["extensions"]
suite.target(
    "own time, large, on average", "/large", at_least=5, peers=PEER, metric="own", geomean=True
)
suite.target("own time, large, each", "/large", at_least=2, peers=PEER, metric="own")
suite.target("own time, every size", "", at_least=1, peers=PEER, metric="own")
suite.target("whole call, every size", "", at_least=1, peers=PEER)
suite.limit("time for ten times the text", functools.partial(worst_growth, "call", 0), at_most=20)
suite.limit(
    "memory for ten times the text", functools.partial(worst_growth, "memory", 5e5), at_most=20
)

if __name__ == "__main__":
    suite.main()
