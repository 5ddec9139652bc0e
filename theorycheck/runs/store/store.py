"""Results on disk, each in a file that is named by a hash of its inputs.

A file is written whole and never changed, and losing one costs only time, so commands need no locks.
"""

import logging
import os
import re
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs

from theorycheck.digests import digest
from theorycheck.errors import InputError
from theorycheck.files import write_whole
from theorycheck.runs.store.entry import LARGEST, Damaged, Origin, Reader, StoredEntry, pack, unpack
from theorycheck.runs.store.fingerprint import Code

FORMAT = 1
MARKER = "theorycheck-store-format"
CHECKPOINTS = "checkpoints"

HASH = re.compile(r"[0-9a-f]{32}")
KIND = re.compile(r"[a-z][a-z-]{0,31}")
NAME = re.compile(rf"{KIND.pattern}(/{HASH.pattern}){{1,4}}\.entry")
"""An entry's path in the store. Nothing else is ever written by an import, or taken for an entry."""

_log = logging.getLogger("theorycheck")


class StoreError(InputError):
    """The store cannot be used. That stops a command, and is no one check's fault."""


def _name_of(key: str) -> str:
    """Whatever follows the kind is hashed, unless it is hashes already, so any text is a safe key."""
    kind, _, rest = key.partition("/")
    if not KIND.fullmatch(kind):
        raise ValueError(f"a key starts with its kind in lower case, unlike {key!r}")
    return f"{key}.entry" if NAME.fullmatch(f"{key}.entry") else f"{kind}/{digest(rest)}.entry"


def _named_folder() -> Path:
    named = os.environ.get("THEORYCHECK_CACHE") or platformdirs.user_cache_dir("theorycheck")
    return Path(named).expanduser()


def _marked(folder: Path) -> bool:
    """Whether it is a store. One of another format is refused."""
    try:
        found = (folder / MARKER).read_text(encoding="utf-8", errors="replace").strip("\0 \r\n")
    except FileNotFoundError:
        return False
    # A power cut can leave a new file blank.
    if found and found != str(FORMAT):
        raise StoreError(
            f"the store in {folder} has format {found[:20]!r} and this version reads format {FORMAT}; "
            "upgrade theorycheck, or set THEORYCHECK_CACHE to another folder"
        )
    return bool(found)


@dataclass(frozen=True)
class Store:
    """Keys are `KIND/...`, and values are anything that JSON can hold."""

    folder: Path
    _warned: set[str] = field(default_factory=set, compare=False, repr=False)

    @classmethod
    def open(cls, folder: Path | str | None = None) -> "Store":
        """The store in `folder`, by default `THEORYCHECK_CACHE` or the user's cache folder."""
        store = cls(Path(folder) if folder else _named_folder())
        with store.using():
            if not _marked(store.folder):
                store.folder.mkdir(parents=True, exist_ok=True)
                write_whole({store.folder / MARKER: f"{FORMAT}\n"})
        return store

    @classmethod
    def existing(cls) -> "Store":
        """As `open`, but nothing is created, and a folder that holds only other things is refused."""
        store = cls(folder := _named_folder())
        with store.using():
            is_a_store = _marked(folder) or (folder / MARKER).exists()
            if not is_a_store and folder.exists() and any(folder.iterdir()):
                raise StoreError(f"{folder} is not a store: it has no file {MARKER}")
        return store

    @contextmanager
    def using(self) -> Iterator[None]:
        """An error of the disk stops the command."""
        try:
            yield
        except OSError as error:
            raise StoreError(
                f"cannot use the store in {self.folder}: {error.strerror or error}; "
                "THEORYCHECK_CACHE can name another folder"
            ) from None

    def get(self, key: str, read: Reader | None = None) -> Any:
        """The value, or None if it is missing or damaged. See `entry` for `read`."""
        found = self.entry(key, read)
        return found and found.value

    def entry(self, key: str, read: Reader | None = None) -> StoredEntry | None:
        """The value goes through `read`, and is damaged if that raises, as for a missing field."""
        name = _name_of(key)
        try:
            with self.using(), suppress(FileNotFoundError, NotADirectoryError):
                found = unpack(name, self.read(name))
                return found.through(read) if read else found
        except Damaged as damage:
            self.warn(f"the stored result {name} is damaged, and will be computed again: {damage}")
            with suppress(OSError):
                self.discard(name)
        return None

    def keys(self, under: str) -> list[str]:
        """Of the entries and the groups of entries that are one level under a key, in order."""
        stems = set()
        with self.using(), suppress(FileNotFoundError, NotADirectoryError):
            stems = {each.name.removesuffix(".entry") for each in os.scandir(f"{self.folder}/{under}")}
        return [f"{under}/{stem}" for stem in sorted(stems) if HASH.fullmatch(stem)]

    def put(self, key: str, entry: Any, code: Code | None = None, origin: Origin | None = None) -> None:
        """Without `code`, only its age can get it pruned. A full or read-only disk is one warning."""
        name = _name_of(key)
        try:
            self.write(name, pack(name, StoredEntry(entry, code, origin)))
        except (OSError, OverflowError) as error:
            reason = getattr(error, "strerror", None) or error
            self.warn(f"cannot write to the store in {self.folder}, so results are not kept: {reason}")

    def read(self, name: str) -> bytes:
        path = self.folder / name
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Damaged("it is not a file")
        if status.st_size > LARGEST:
            raise Damaged("it is too large")
        return path.read_bytes()

    def write(self, name: str, packed: bytes) -> None:
        path = self.folder / name
        for _ in range(3):
            # A prune may remove the folder while it is still empty.
            with suppress(FileNotFoundError, FileExistsError, NotADirectoryError, IsADirectoryError):
                path.parent.mkdir(parents=True, exist_ok=True)
                return write_whole({path: packed})
            self._clear_way(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        return write_whole({path: packed})

    def discard(self, name: str) -> None:
        """Removes a file. A folder in its place is not ours to empty, so it is set aside."""
        path = self.folder / name
        if path.is_symlink() or not path.is_dir():
            path.unlink(missing_ok=True)
        elif any(path.iterdir()):
            _set_aside(path)
        else:
            path.rmdir()

    def _clear_way(self, name: str) -> None:
        path = self.folder / name
        if path.is_dir():
            self.discard(name)
        for group in path.parents[: name.count("/") - 1]:
            if group.is_file():
                _set_aside(group)

    def warn(self, message: str) -> None:
        """Each message is given once."""
        if message not in self._warned:
            self._warned.add(message)
            _log.warning("%s", message)


def _set_aside(path: Path) -> None:
    path.rename(path.with_name(f"{path.name}.{uuid.uuid4().hex[:8]}.aside"))
