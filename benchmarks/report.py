"""Turns measured rows into ratios, verdicts, a printed table and a JSON file."""

import json
import statistics
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

OURS = "ortx"
# A contender that shows what no operator can beat, such as an Identity model. It is no peer.
FLOOR = "floor"

Figures = dict[str, dict[str, dict[str, float]]]


@dataclass
class Row:
    case: str
    figures: dict[str, dict[str, float]] = field(default_factory=dict)  # contender, metric
    failures: dict[str, str] = field(default_factory=dict)

    def lead(self, peers: Sequence[str] | None, metric: str) -> float | None:
        """How many times better ortx is than the best of `peers`; None if there is no contest."""
        if OURS in self.failures:
            return 0.0
        if peers is None:
            peers = [name for name in self.figures if name != FLOOR and not name.startswith(OURS)]
        theirs = [self.figures[p][metric] for p in peers if metric in self.figures.get(p, {})]
        ours = self.figures.get(OURS, {}).get(metric)
        return min(theirs) / ours if theirs and ours else None


@dataclass
class Verdict:
    target: str
    met: bool
    value: float
    detail: str


def judge_lead(
    text: str,
    rows: Sequence[Row],
    at_least: float,
    peers: Sequence[str] | None,
    metric: str,
    geomean: bool,
) -> Verdict | None:
    leads = {row.case: lead for row in rows if (lead := row.lead(peers, metric)) is not None}
    if not leads:
        return None
    least = min(leads.values())
    mean = statistics.geometric_mean(leads.values()) if least else 0.0
    detail = f"geometric mean {mean:.2f}x, least {least:.2f}x, {len(leads)} cases"
    behind = [f"{case} {lead:.2f}x" for case, lead in leads.items() if lead < at_least]
    if behind and not geomean:
        detail += f"; short: {', '.join(behind)}"
    value = mean if geomean else least
    return Verdict(f"{text} (at least {at_least:g}x)", value >= at_least, value, detail)


def judge_limit(
    text: str, rows: Sequence[Row], compute: Callable[[Figures], float], at_most: float
) -> Verdict | None:
    try:
        value = compute({row.case: row.figures for row in rows})
    except KeyError:  # Its cases were filtered out, or their rows show a failure.
        return None
    return Verdict(f"{text} (at most {at_most:g})", value <= at_most, value, f"{value:.3g}")


def format_value(metric: str, figures: dict[str, float]) -> str:
    value = figures[metric]
    if metric == "memory":
        return f"{value / 1e6:.1f} MB"
    if "bytes" in figures:
        return f"{figures['bytes'] / value / 1e6:.1f} MB/s"
    return f"{value * 1e6:.1f} us" if value < 1e-3 else f"{value * 1e3:.2f} ms"


def format_row(row: Row, width: int) -> str:
    """A line for each metric; a ratio above 1 means that ortx is ahead of that contender."""
    lines = []
    for metric in dict.fromkeys(m for figures in row.figures.values() for m in figures):
        if metric == "bytes":
            continue
        cells = []
        for name, figures in row.figures.items():
            if metric in figures:
                lead = None if name in (OURS, FLOOR) else row.lead([name], metric)
                ratio = f" ({lead:.2f}x)" if lead else ""
                cell = f"{name} {format_value(metric, figures)}{ratio}"
                cells.append(cell.ljust(16 if name == OURS else 31))
        lines.append(f"{metric:<6} {' '.join(cells)}".rstrip())
    lines += [f"{name} {why:.200}" for name, why in row.failures.items()]
    return "\n".join(f"{'' if i else row.case:<{width}}  {line}" for i, line in enumerate(lines))


def format_verdict(verdict: Verdict) -> str:
    return f"{'met   ' if verdict.met else 'MISSED'} {verdict.target}: {verdict.detail}"


def save(path: Path, rows: Sequence[Row], verdicts: Sequence[Verdict]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    content = {"rows": list(map(asdict, rows)), "targets": list(map(asdict, verdicts))}
    path.write_text(json.dumps(content, indent=1) + "\n")
