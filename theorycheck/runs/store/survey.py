"""What a store holds, what today's code can do with each file, and removing what it can do without."""

import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from theorycheck.runs.store.entry import Damaged, Origin, Reader, StoredEntry, unpack
from theorycheck.runs.store.fingerprint import Code, code_fingerprint
from theorycheck.runs.store.store import CHECKPOINTS, HASH, KIND, NAME, Store

State = Literal["usable", "other_code", "other_libraries", "unknown", "damaged", "checkpoint", "temporary"]

HOUR, DAY = 3600, 86400

# Another command may be using a younger one. A temporary file lasts seconds, and a checkpoint minutes.
_IN_USE = {"temporary": HOUR, "checkpoint": DAY}

_TEMPORARY = re.compile(rf"\.{HASH.pattern}\.tmp")
_CHECKPOINT = re.compile(rf"{CHECKPOINTS}/{HASH.pattern}\.npz")


@dataclass(frozen=True)
class StoredFile:
    """A file that a store writes. Nothing else in its folder is counted or removed."""

    name: str
    state: State
    size: int
    modified: float
    origin: Origin | None = None

    @property
    def kind(self) -> str:
        return "temporary" if self.state == "temporary" else self.name.partition("/")[0]


@dataclass
class Today:
    """The installed code. `readers` check the values of the kinds that they know."""

    readers: Mapping[str, Reader]
    _code: dict[tuple[str, ...], Code] = field(default_factory=dict)

    @cached_property
    def _packages(self) -> set[str]:
        from importlib.metadata import entry_points

        suites = entry_points(group="theorycheck.suites")
        return {"theorycheck", *(each.module.partition(".")[0] for each in suites)}

    def state(self, name: str, entry: StoredEntry) -> State:
        """Raises `Damaged`. Only today's entries must have today's shape."""
        state = self._state_of(entry.code) if entry.code else "unknown"
        read = self.readers.get(name.partition("/")[0])
        if read and (state == "usable" or not entry.code):
            entry.through(read)
        return state

    def _state_of(self, code: Code) -> State:
        if code.modules not in self._code:
            self._code[code.modules] = code_fingerprint(*code.modules).code
        now = self._code[code.modules]
        if code.source != now.source:
            # Any other name may be of a suite that lives elsewhere, or mean one module here and one there.
            known = all(module.partition(".")[0] in self._packages for module in code.modules)
            return "other_code" if known else "unknown"
        return "usable" if code.libraries.items() <= now.libraries.items() else "other_libraries"


def _walk(folder: Path, under: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Only folders with the names of a store's own are entered, and no link is followed."""
    try:
        with os.scandir(folder / under) as listing:
            children = sorted(listing, key=lambda child: child.name)
    except FileNotFoundError:
        return
    for child in children:
        if (HASH if under else KIND).fullmatch(child.name) and child.is_dir(follow_symlinks=False):
            yield from _walk(folder, f"{under}{child.name}/")
        yield under + child.name, child


def examined(store: Store, name: str, today: Today) -> tuple[State, Origin | None]:
    try:
        entry = unpack(name, store.read(name))
        return today.state(name, entry), entry.origin
    except Damaged:
        return "damaged", None


def _item(store: Store, name: str, child: os.DirEntry[str], today: Today) -> StoredFile | None:
    status, regular = child.stat(follow_symlinks=False), child.is_file(follow_symlinks=False)
    if NAME.fullmatch(name):
        state, origin = examined(store, name, today)
        return StoredFile(name, state, status.st_size, status.st_mtime, origin)
    if regular and _CHECKPOINT.fullmatch(name):
        return StoredFile(name, "checkpoint", status.st_size, status.st_mtime)
    if regular and _TEMPORARY.fullmatch(child.name):
        return StoredFile(name, "temporary", status.st_size, status.st_mtime)
    return None


def survey(store: Store, today: Today) -> list[StoredFile]:
    """Every entry is read and checked. Nothing is changed."""
    items = []
    with store.using():
        for name, child in _walk(store.folder):
            with suppress(FileNotFoundError):  # Another command got there first.
                items.append(_item(store, name, child, today))
    return [item for item in items if item]


def prunable(item: StoredFile, older_than: float | None = None) -> bool:
    """With `older_than`, in days, also whatever was written that long ago; 0 takes every entry."""
    age = max(time.time() - item.modified, 0)
    if age < _IN_USE.get(item.state, 0):
        return False
    useless = item.state in ("other_code", "other_libraries", "damaged", "temporary")
    return useless or (older_than is not None and age >= older_than * DAY)


def remove(store: Store, items: Sequence[StoredFile]) -> None:
    with store.using():
        for item in items:
            store.discard(item.name)
        for name, child in _walk(store.folder):
            if "/" in name and HASH.fullmatch(child.name) and child.is_dir(follow_symlinks=False):
                with suppress(OSError):  # It is not empty.
                    Path(child.path).rmdir()
