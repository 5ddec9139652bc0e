"""Words that the pictures of several kinds of check share."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from theorycheck.report.wording import counted

Evidence = Mapping[str, Any]

_LONGEST_LABEL = 56
_AT_A_TIME = re.compile(r"\(([\w\[\],]+ at t = (?:[^()]|\([^()]*\))*)\)")
"""A name at a time, whose brackets are needless when it stands alone."""


def label(formula: str, otherwise: str) -> str:
    """The formula itself, if an axis has room for it."""
    found = _AT_A_TIME.fullmatch(formula)
    shown = found[1] if found else formula
    return shown if 0 < len(shown) <= _LONGEST_LABEL else otherwise


def listed(words: Sequence[object]) -> str:
    *first, last = map(str, words)
    return " and ".join(filter(None, [", ".join(first), last]))


def depth_of(setting: Evidence) -> str:
    return f"depth {setting['depth']}" if setting.get("depth") else ""


def each_seed(batch: Evidence) -> list[int]:
    """Without those whose data put them outside the assumption."""
    first, last = batch["seeds"]
    return sorted({*range(first, last + 1)} - {*batch.get("outside_seeds", ())})


def seeds_of(batch: Evidence) -> str:
    first, last = batch["seeds"]
    return f"seed {first}" if first == last else f"seeds {first} to {last}"


def runs_of(batches: Sequence[Evidence]) -> str:
    """Such as "59 runs at depth 1 and 3 runs at depth 2, on plain-gd". Cases that are alike are said once."""
    counts = dict.fromkeys(
        " at ".join(filter(None, [counted(each["runs"], "run"), depth_of(each)])) for each in batches
    )
    return f"{listed(list(counts))}, on {batches[0]['setting']}"
