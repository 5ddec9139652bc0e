"""Sentences, which may have formulas in them, and phrases that are worded alike everywhere."""

import math
import re
from collections.abc import Iterable, Mapping

from pydantic.dataclasses import dataclass

from theorycheck.account.data import Many
from theorycheck.paper.names import FULL_WORDS

_NUMBERED = re.compile(r"([a-z]+)-((?:\d+|[a-z]\d*)(?:\.\d+)*)")
_LONGEST_LABEL = 56
_AT_A_TIME = re.compile(r"\(([\w\[\],]+ at t = (?:[^()]|\([^()]*\))*)\)")
"""A name at a time, whose brackets are needless when it stands alone."""


@dataclass(frozen=True)
class Math:
    """A formula within a sentence. Without `latex`, every format shows `plain`."""

    plain: str
    latex: str = ""

    def __str__(self) -> str:
        return self.plain


@dataclass(frozen=True)
class Sentence:
    parts: Many[str | Math]
    indent: int = 0
    """How far it is set in, as a line of an argument is."""

    def __str__(self) -> str:
        return "".join(map(str, self.parts))


Words = str | Sentence


def say(*parts: str | Math) -> Sentence:
    return Sentence([each for each in parts if each])


def name(claim: str) -> str:
    """The paper's name for a claim's id: "Lemma D.6" for lem-d.6. An id of any other form is its own name."""
    found = _NUMBERED.fullmatch(claim)
    if not found or found[1] not in FULL_WORDS:
        return claim
    number = found[2].upper()
    return f"{FULL_WORDS[found[1]]} " + (f"({number})" if found[1] == "eq" else number)


def listing(items: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *others, last = [*items] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def in_runs(count: int, runs: int) -> str:
    """Such as "in all 65 runs" or "in 3 of 65 runs"."""
    if count == runs:
        return f"in all {runs:,} runs" if runs > 1 else "in the one run"
    return f"in {count:,} of {counted(runs, 'run')}"


def rounded(number: float) -> str:
    """To three digits, and a count in full."""
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e9 else f"{number:z.3g}"


def between(numbers: Iterable[float]) -> str:
    """Such as "0.48 to 0.518"."""
    ordered = sorted(numbers)
    return " to ".join(dict.fromkeys(map(rounded, (ordered[0], ordered[-1]))))


def assignments(values: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {number}" for name, number in values.items())


def cell(number: float) -> str:
    return f"{number:.0f}" if float(number).is_integer() and abs(number) < 1e9 else f"{number:.4g}"


def slack(factor: float, *, applies: bool, holds: bool) -> str:
    """How an item of an assumption stands, given its large side over its small side."""
    if not applies:
        return "not needed"
    if holds and math.isnan(factor):
        return "decided by each run"
    if holds:
        return f"holds, {factor:.3g}x" if math.isfinite(factor) else "holds"
    if 0.999 < factor < 1.001:
        return "misses, barely"
    return f"misses by {1 / factor:.3g}x" if factor > 0 else "misses"


def label(formula: str, otherwise: str) -> str:
    """The formula itself, if an axis has room for it."""
    found = _AT_A_TIME.fullmatch(formula)
    shown = found[1] if found else formula
    return shown if 0 < len(shown) <= _LONGEST_LABEL else otherwise


def told_apart(lhs: float, rhs: float, spare: int = 2) -> tuple[str, str]:
    """With the digits that it takes to tell them apart, and some to `spare`."""
    if lhs == rhs:
        return cell(lhs), cell(rhs)
    digits = next((count for count in range(2, 17) if f"{lhs:.{count}g}" != f"{rhs:.{count}g}"), 17)
    return f"{lhs:.{min(digits + spare, 17)}g}", f"{rhs:.{min(digits + spare, 17)}g}"
