"""Draws docs/speed.svg from the results that `make bench` left in build/bench."""

import json
from typing import NamedTuple
from xml.sax.saxutils import escape

from harness import ROOT
from report import FLOOR, OURS

BARS = {
    "GPT-2 (BPE)": "Tokenizer/gpt2",
    "BERT (WordPiece)": "Tokenizer/bert",
    "XLM-R (Unigram)": "Tokenizer/xlmr",
    "T5 (SentencePiece model)": "Sentencepiece/t5",
}
TEXTS = ("english", "multilingual")
WIDTH, LABELS, NOTES, TOP, GROUP, BAR = 780, 290, 170, 60, 44, 16


class Contest(NamedTuple):
    label: str
    ours: float  # Megabytes a second.
    theirs: float
    peer: str


def read_contests() -> list[Contest]:
    rows = json.loads((ROOT / "build/bench/tokenizers.json").read_text())["rows"]
    figures = {row["case"]: row["figures"] for row in rows}
    contests = []
    for label, case in BARS.items():
        for text in TEXTS:
            speeds = {n: f["bytes"] / f["call"] / 1e6 for n, f in figures[f"{case}/{text}"].items()}
            peer = max(speeds.keys() - {OURS, FLOOR}, key=speeds.__getitem__)
            name = f"{label}, {text.replace('english', 'English')}"
            contests.append(Contest(name, speeds[OURS], speeds[peer], peer))
    return contests


def draw(contests: list[Contest]) -> str:
    scale = (WIDTH - LABELS - NOTES) / max(max(c.ours, c.theirs) for c in contests)
    height = TOP + GROUP * len(contests)

    def text(x: float, y: float, words: str, style: str = "") -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'

    def bar(y: int, speed: float, colour: str, note: str) -> list[str]:
        size = f'width="{speed * scale:.0f}" height="{BAR - 1}"'
        rectangle = f'<rect x="{LABELS}" y="{y}" {size} fill="{colour}"/>'
        return [rectangle, text(LABELS + speed * scale + 6, y + 12, note)]

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        text(12, 24, "Tokenizing unseen text on two threads, in MB/s", 'font-weight="bold"'),
        text(12, 42, "ortx through session.run, beside the fastest stand-alone library"),
    ]
    for index, (label, ours, theirs, peer) in enumerate(contests):
        y = TOP + GROUP * index
        parts.append(text(LABELS - 10, y + BAR + 4, label, 'text-anchor="end"'))
        parts += bar(y, ours, "#1f6feb", f"ortx {ours:.0f} ({ours / theirs:.1f}×)")
        parts += bar(y + BAR, theirs, "#aab2bd", f"{peer} {theirs:.0f}")
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    (ROOT / "docs/speed.svg").write_text(draw(read_contests()), "utf-8")
