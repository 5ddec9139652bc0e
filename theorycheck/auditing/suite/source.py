"""What can be known of a suite from its source alone. Importing a large one takes seconds."""

import re
from dataclasses import dataclass
from pathlib import Path

from theorycheck.runs.store.fingerprint import digest
from theorycheck.runs.store.sources import closure, imports

_PURE = {"theorycheck", "sympy", "__future__", "collections", "dataclasses", "fractions", "functools"}
_PURE |= {"itertools", "math", "operator", "typing"}
_REACHES_OUT = re.compile(r"\b(open|input|eval|exec|__import__)\s*\(")


@dataclass(frozen=True)
class Source:
    digest: str
    folder: Path


def pure_source(module: str) -> Source | None:
    """None unless the suite is the same at every import: it could read no file, clock or variable."""
    package = module.partition(".")[0]
    sources, _ = closure((module,), within=package)
    if module not in sources:
        return None
    texts = {name: content.decode("utf-8-sig", "replace") for name, (_, content) in sorted(sources.items())}
    for name, text in texts.items():
        imported = {each.partition(".")[0] for each in imports(text, name)}
        if sources[name][0].suffix != ".py" or _REACHES_OUT.search(text) or imported - _PURE - {package}:
            return None
    return Source(digest(*(part for pair in texts.items() for part in pair)), sources[module][0].parent)
