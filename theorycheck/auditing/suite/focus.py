"""A suite as `run` and `regime` see it from one setting."""

from dataclasses import replace

from theorycheck.auditing.suite.claim import Entry
from theorycheck.auditing.suite.suite import Suite
from theorycheck.checks.figures.paired.experiment import Experiment
from theorycheck.errors import InputError
from theorycheck.settings.setting import Family, Setting
from theorycheck.terms.formula import Formula
from theorycheck.terms.symbols import Observable


def _design(entry: Entry) -> Experiment | None:
    found = getattr(entry.check, "experiment", None)
    return found if isinstance(found, Experiment) else None


def _setting(entry: Entry) -> Setting | Family | None:
    return getattr(_design(entry) or entry.check, "on", None)


def _formulas(entry: Entry) -> list[Formula]:
    if design := _design(entry):
        return [*design.quantities.values(), *design.curves.values()]
    return [getattr(entry.check, name) for name in ("relation", "quantity") if hasattr(entry.check, name)]


def focused(suite: Suite, name: str | None) -> tuple[Suite, Setting | Family]:
    """A setting that only checks use has its own parameters, and their observables and assumption.

    With no name it is the first.
    """
    used: dict[str, list[Entry]] = {}
    for entry in sorted(suite.entries.values(), key=lambda each: _design(each) is None):
        if on := _setting(entry):
            used.setdefault(on.name.lower(), []).append(entry)
    others = [on for entries in used.values() if (on := _setting(entries[0]))]
    if not (known := [*suite.settings, *others]):
        raise InputError(f"the suite {suite.name} has no setting")
    setting = replace(suite, settings=known[::-1]).setting(name or known[0].name)
    entries = used.get(setting.name.lower(), [])
    observables = set().union(*(each.atoms(Observable) for entry in entries for each in _formulas(entry)))
    outputs = {each.name: each for each in sorted(observables, key=str) if not each.axes}
    assumed = (None if _design(each) else each.check.assumes or each.claim.assumes for each in entries)
    assumption = next(assumed, None)
    if setting in suite.settings:
        seen = replace(suite, outputs=suite.outputs or outputs, assumption=suite.assumption or assumption)
    else:
        seen = replace(suite, settings=[setting], parameters=(), outputs=outputs, assumption=assumption)
    return seen, setting
