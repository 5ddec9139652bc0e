"""Whether an installed suite is the same at every import, so that its files can stand for it."""

import re
import sys
from importlib.metadata import EntryPoint

from theorycheck.auditing.suite.suite import Suite
from theorycheck.runs.store.fingerprint import was_edited
from theorycheck.runs.store.identity import reached, users_modules_of
from theorycheck.runs.store.reads.ledger import is_self_contained
from theorycheck.runs.store.sources import ENGINE, closure, imports

_PURE = {ENGINE, "sympy", "__future__", "collections", "dataclasses", "fractions", "functools", "itertools"}
_PURE |= {"math", "operator", "typing"}
_REACHES_OUT = re.compile(rb"\b(open|input|eval|exec|__import__)\s*\(")


def is_fixed_by_its_files(suite: Suite, entry: EntryPoint) -> bool:
    """It can reach no clock, random number or process. Self-contained trainers have promised as much."""
    package = entry.module.partition(".")[0]
    trainers = [each for each in reached(suite) if hasattr(each, "step_cost") and is_self_contained(each)]
    promised, _ = closure(tuple(users_modules_of(trainers)), engine=False)
    loaded = tuple(name for name in list(sys.modules) if f"{name}.".startswith(f"{entry.module}."))
    sources, _ = closure(loaded, engine=False)

    def is_pure(name: str, source: bytes) -> bool:
        imported = {each.partition(".")[0] for each in imports(source, name)}
        return imported <= {*_PURE, package} and not _REACHES_OUT.search(source)

    return getattr(entry.load(), "claims", None) is suite.claims and all(
        name.partition(".")[0] == package
        and not was_edited(file)
        and ((name in promised and name not in loaded) or is_pure(name, source))
        for name, (file, source) in sources.items()
    )
