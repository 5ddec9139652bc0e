"""Hashes of source code, so that an edit to a trainer, or to anything it imports, retires its stored runs."""

import hashlib
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import StringConstraints

from theorycheck.digests import digest
from theorycheck.runs.store.identity import identity, modules_of
from theorycheck.runs.store.libraries import library
from theorycheck.runs.store.sources import closure, standard

Printable = Annotated[str, StringConstraints(max_length=499, pattern=r"^[^\p{C}\p{Zl}\p{Zp}]*$")]
"""Text in an entry is printed, and may have come in an archive."""

_STARTED = time.time()
_MEASURING = "theorycheck.runs.following.record"


def versions_digest(versions: Mapping[str, str]) -> str:
    return digest(*(f"{name}={versions[name]}" for name in sorted(versions)))


@dataclass(frozen=True)
class Code:
    """What an entry records of the code that made it, so that `cache prune` can tell when that has gone."""

    modules: tuple[Printable, ...]
    source: Printable
    """A hash of those modules and of all that they import, other than libraries."""
    libraries: Mapping[Printable, Printable]
    """The exact version of each."""


@dataclass(frozen=True)
class Fingerprint:
    digest: str
    files: tuple[Path, ...]
    code: Code

    def edited(self) -> Path | None:
        """A file that changed while this process ran. The code in memory may then not be what was hashed."""
        return next(filter(was_edited, self.files), None)


def was_edited(path: Path) -> bool:
    try:
        return _STARTED < path.stat().st_mtime <= time.time()
    except OSError:
        return True


def code_fingerprint(*modules: str, engine: bool = True) -> Fingerprint:
    """Covers the modules and all that they import, even in functions; other installed packages by version."""
    sources, packages = closure(modules, engine=engine)
    source = digest(*(f"{name}={hashlib.sha256(sources[name][1]).hexdigest()}" for name in sorted(sources)))
    libraries = dict(sorted(library(*each) for each in packages.items()))
    named = tuple(sorted({each for each in modules if not standard(each.partition(".")[0])}))
    files = tuple(path for path, _ in sources.values())
    return Fingerprint(digest(source, versions_digest(libraries)), files, Code(named, source, libraries))


def trainer_fingerprint(trainer: object) -> Fingerprint:
    """Its fields, its code, and the code that measures it."""
    code = code_fingerprint(type(trainer).__module__, *modules_of(trainer), _MEASURING)
    return replace(code, digest=digest(identity(trainer), code.digest))
