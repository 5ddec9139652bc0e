"""Ids of claims and of their checks, such as `thm-3.2` and `thm-3.2/test-error`."""

import fnmatch
from collections.abc import Sequence

from theorycheck.errors import InputError, unknown

_FEW_CLAIMS = 3


def claim_of(name: str) -> str:
    """The claim's part of an id."""
    return name.partition("/")[0]


def main_among(claims: Sequence[str], named: Sequence[str]) -> list[str]:
    """Those that are `named`; failing that the theorems, or all the claims if they are few."""
    chosen = [name for name in dict.fromkeys(named) if name in claims]
    return (
        chosen or [x for x in claims if x.startswith("thm-")] or list(claims) * (len(claims) <= _FEW_CLAIMS)
    )


def matching(patterns: Sequence[str], claims: Sequence[str], checks: Sequence[str]) -> list[str]:
    """The ids that match a glob in any letter case, in order; every claim if there are no patterns."""
    patterns = [patterns] if isinstance(patterns, str) else patterns
    chosen = set() if patterns else set(claims)
    for pattern in patterns:
        if not pattern.strip():
            raise InputError("an id is empty")
        kind, ids = ("check", checks) if "/" in pattern else ("claim", claims)
        matches = [name for name in ids if fnmatch.fnmatchcase(name, pattern.strip().lower())]
        if not matches:
            raise unknown(kind, pattern, ids)
        chosen.update(matches)
    return [name for name in (*claims, *checks) if name in chosen]
