"""A hash of what a check asks and of what it runs on, by which a saved result is known to be its own."""

from collections.abc import Mapping, Set
from dataclasses import MISSING, Field, fields, is_dataclass
from typing import Any

import sympy

from theorycheck.auditing.suite.claim import Entry
from theorycheck.checks.check import Check
from theorycheck.checks.figures.check import FigureCheck
from theorycheck.digests import digest
from theorycheck.profiles import profile_named
from theorycheck.runs.store.fingerprint import Fingerprint, code_fingerprint
from theorycheck.runs.store.held import held_by
from theorycheck.runs.store.identity import reached, users_modules_of
from theorycheck.runs.store.sources import ENGINE
from theorycheck.settings.assumption import Assumption
from theorycheck.settings.setting import Family, Setting
from theorycheck.terms.printing.in_full import in_full
from theorycheck.verdicts import Verdict

_NO_BEARING: dict[type, set[str]] = {
    Check: {each.name for each in fields(Check)} - {"id", "assumes"},
    Setting: {"about", "needs"},
    Family: {"about", "needs"},
    Assumption: {"convention", "of_interest"},
}
"""The fields that cannot change a check's own verdict."""

_UNKNOWN = "unknown"
"""It matches nothing."""


def _is_at_its_default(value: object, field: Field[Any]) -> bool:
    """Leaving these out lets the engine gain an option without retiring every saved run."""
    default = field.default if field.default_factory is MISSING else field.default_factory()
    own = type(value).__module__.startswith(f"{ENGINE}.")
    return own and default is not MISSING and _hash(getattr(value, field.name)) == _hash(default)


def _bearing(value: Any) -> dict[str, object]:
    idle = {name for kind, names in _NO_BEARING.items() if isinstance(value, kind) for name in names}
    kept = (each for each in fields(value) if each.name not in idle and not _is_at_its_default(value, each))
    return {each.name: getattr(value, each.name) for each in kept}


def _hash(value: object) -> str:
    match value:
        case None | int() | float() | str():
            return repr(value)
        case sympy.Basic():
            return in_full(value)
        case Mapping():
            return digest("mapping", *sorted(map(_hash, value.items())))
        case Set():
            return digest("set", *sorted(map(_hash, value)))
        case list() | tuple():
            # A window of `snapshots` is a tuple too, and means something else.
            return digest("" if type(value) in (list, tuple) else type(value).__name__, *map(_hash, value))
    if is_dataclass(value) and not isinstance(value, type):
        return digest(type(value).__name__, _hash(_bearing(value)))
    return held_by(value, unknown="")


def _code(check: Check) -> Fingerprint:
    """The suite's own: its trainers, any kind of check or setting that it defines, and what they import."""
    return code_fingerprint(*users_modules_of([type(check), _bearing(check)]), engine=False)


def _fingerprint(entry: Entry, code: Fingerprint) -> str:
    return digest(_hash([entry.check, entry.check.assumes or entry.claim.assumes]), code.code.source)


def fingerprint_of(entry: Entry) -> str:
    """The same on every machine, and under every profile and seed."""
    return _fingerprint(entry, _code(entry.check))


def _can_be_skipped(check: Check) -> bool:
    """Under a small profile, or for lack of data."""
    costly = any(profile_named(each).name != "quick" for each in check.profiles_needed())
    return costly or any(isinstance(each, FigureCheck) for each in reached(check))


def fingerprint_to_save(entry: Entry, verdict: Verdict) -> str | None:
    """None unless another audit could want this result."""
    if verdict in ("skipped", "error") or not _can_be_skipped(entry.check):
        return None
    try:
        code = _code(entry.check)
        # Code that was edited during the audit may not be the code that ran.
        return _UNKNOWN if code.edited() else _fingerprint(entry, code)
    except Exception:  # One check's fault must not cost the report.
        return _UNKNOWN
