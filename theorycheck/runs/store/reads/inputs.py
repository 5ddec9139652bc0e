"""What a run depends on besides its code and its setting, and a hash of what each such thing is now."""

import hashlib
import os
import stat
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from theorycheck.digests import digest
from theorycheck.runs.store.reads import variables
from theorycheck.runs.store.sources import Finder

Kind = Literal["variable", "initial", "content", "source", "presence", "status", "listing", "link"]
"""An `initial` is a variable before the suite was loaded. A `status` is a file's size and time."""

OF_VARIABLES = ("variable", "initial")
ABSENT = "absent"
WORKING_FOLDER = "."

_SETTLED_NS = 2 * 10**9
"""A file may be written twice within one tick of its clock, so a hash is kept only of an older one."""
_hashes: dict[tuple[object, ...], str] = {}


class Input(NamedTuple):
    kind: Kind
    name: str
    anchor: str = ""
    """What a relative path starts from: the working folder, or the folder of the module of this name."""


@dataclass(frozen=True)
class Reads:
    """Of one run."""

    values: tuple[tuple[Input, str], ...] = ()
    """In the order in which they were first read."""
    libraries: tuple[tuple[str, str], ...] = ()
    unseen: str = ""
    """Why the run may depend on more than this, if it may."""

    @classmethod
    def of_all(cls, several: Sequence["Reads"]) -> "Reads":
        """An input that they found in two states is there with both, so that no `Seal` of it holds."""
        values = {pair for each in several for pair in each.values}
        libraries = {pair for each in several for pair in each.libraries}
        return cls(tuple(sorted(values)), tuple(sorted(libraries)), max(each.unseen for each in several))


def _of_variable(name: str, initial: bool) -> str:
    if name != variables.ALL:
        value = variables.value_of(name, initial=initial)
        return ABSENT if value is None else digest(value)
    pairs = variables.environment(initial=initial).items()
    passed_over = variables.OF_THE_SESSION.fullmatch
    return digest(*(f"{k}={v}" for k, v in pairs if not (passed_over(k) or k in variables.ONE_THREAD)))


def _of_content(path: Path, status: os.stat_result) -> str:
    stamp = path, status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    if stamp in _hashes:
        return _hashes[stamp]
    settled = time.time_ns() - max(status.st_ctime_ns, status.st_mtime_ns) > _SETTLED_NS
    with path.open("rb") as file:
        found = hashlib.file_digest(file, "sha256").hexdigest()
    return _hashes.setdefault(stamp, found) if settled else found


def _of_path(kind: Kind, path: Path) -> str:
    if kind == "link":
        return digest(str(path.readlink()))
    status = path.stat()
    if kind == "listing":
        children = (each for each in os.scandir(path) if each.name != "__pycache__")
        return digest(*sorted(f"{each.name}/{each.is_dir()}" for each in children))
    if kind == "presence" or not stat.S_ISREG(status.st_mode):
        return "folder" if stat.S_ISDIR(status.st_mode) else "file"
    if kind == "status":
        return f"{status.st_size} {status.st_mtime_ns}"
    if kind == "source":
        return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    return _of_content(path, status)


def folder_of(module: str) -> Path | None:
    place = Finder().place(module)
    return place.folders[0] if place.folders else place.file and place.file.parent


def present_value(each: Input) -> str:
    if each.kind in OF_VARIABLES:
        return _of_variable(each.name, each.kind == "initial")
    path = Path(each.name)
    if each.anchor not in ("", WORKING_FOLDER):
        if (start := folder_of(each.anchor)) is None:
            return "nowhere"
        path = Path(os.path.normpath(start / path))  # Its `..` was found from the text, past any link.
    try:
        return _of_path(each.kind, path)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return ABSENT
    except OSError:
        return "unreadable"
