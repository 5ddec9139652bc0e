"""The picture of one check. The keys of its evidence decide the kind."""

from collections.abc import Iterator
from dataclasses import replace

from theorycheck.account.picture import Picture, Sketch, in_rows
from theorycheck.checks.drift.picture import drift_sketch
from theorycheck.checks.mean_bound.picture import means_sketch
from theorycheck.checks.probe.picture import bound_sketch
from theorycheck.checks.probe.traces import is_traced, trace_sketch
from theorycheck.checks.scaling.picture import ladder_sketch
from theorycheck.report import wording
from theorycheck.report.model import CheckResult
from theorycheck.report.pictures.labels import Evidence

_LONGEST_FORMULA = 400


def bodies(evidence: Evidence, reading: str = "") -> Iterator[tuple[str, Evidence]]:
    """The evidence itself and that of each reading, with the reading's name and verdict."""
    yield reading, evidence
    for each in evidence.get("readings", ()):
        yield from bodies(each["evidence"], f"reading {each['reading']} [{each['verdict']}]")


def _sketch(evidence: Evidence) -> Sketch | None:
    if "ladders" in evidence:
        return ladder_sketch(evidence)
    if "means" in evidence:
        return means_sketch(evidence)
    if "drift" in evidence:
        return drift_sketch(evidence)
    if isinstance(runs := evidence.get("runs"), list) and any("violations" in each for each in runs):
        return trace_sketch(evidence) if is_traced(evidence) else bound_sketch(evidence)
    return None


def _standing(check: CheckResult, *, crossed: bool) -> list[str]:
    """Whatever keeps the picture from being read as another verdict."""
    regime = {
        "inside": ", inside the assumption",
        "outside": "; these runs are outside the assumption, and do not count",
        None: "",
    }
    words = [f"Verdict: {wording.verdict(check)}{regime[check.regime]}."]
    words += ["This is an extrapolation, which can only lean."] * (check.basis == "extrapolation")
    if "readings" in check.evidence:
        words.append("It fails only if every reading does.")
    elif crossed and check.verdict != "fail":
        words.append(check.summary)
    return [*words, wording.settled_by(check)]


def check_picture(check: CheckResult) -> Picture | None:
    """Of a probe, a ladder or a drift, or of readings that are such."""
    sketches = [(reading, sketch) for reading, body in bodies(check.evidence) if (sketch := _sketch(body))]
    if not sketches:
        return None
    charts = [
        replace(chart, title=f"{reading}\n{chart.title}".strip())
        for reading, sketch in sketches
        for chart in sketch.charts
    ]
    crossed = any(series.form == "crosses" for chart in charts for series in chart.series)
    claimed = " ".join(line.partition(", where ")[0] + "." for line in check.formula.splitlines())
    sentences = [
        f"Claimed: {claimed}" * (len(claimed) <= _LONGEST_FORMULA),
        *(sentence for _, sketch in sketches for sentence in sketch.sentences),
        *_standing(check, crossed=crossed),
    ]
    return Picture(
        f"{': '.join(filter(None, [check.id, check.where]))} [{wording.verdict(check)}]",
        " ".join(dict.fromkeys(sketch.about for _, sketch in sketches)),
        " ".join(filter(None, dict.fromkeys(sentences))),
        in_rows(charts),
    )
