"""Runs and decisions in one file: a zip of entries as they are stored, and a manifest."""

import hashlib
import json
import stat
import struct
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from theorycheck.errors import InputError
from theorycheck.runs.store.entry import LARGEST, Damaged, inflate, parse
from theorycheck.runs.store.store import FORMAT, NAME, Store, StoreError
from theorycheck.runs.store.survey import StoredFile, Today, examined

KINDS = ("runs", "decisions")
"""Every other kind is cheap to make again from these."""

MANIFEST = "theorycheck-archive.json"

# Real entries unpack to a few times their size.
_MOST_INFLATION = 100
_UNREADABLE = (zipfile.BadZipFile, EOFError, ValueError, OverflowError, NotImplementedError, struct.error)


def _member(name: str) -> zipfile.ZipInfo:
    """With no time, owner or system, so that equal stores give equal archives."""
    member = zipfile.ZipInfo(name)
    member.create_system, member.external_attr = 3, (stat.S_IFREG | 0o644) << 16
    return member


def _line(name: str, packed: bytes) -> bytes:
    return f"{hashlib.sha256(packed).hexdigest()}  {name}\n".encode()


def _manifest(lines: Sequence[bytes]) -> dict[str, object]:
    checksum = hashlib.sha256(b"".join(sorted(lines))).hexdigest()
    return {"format": FORMAT, "entries": len(lines), "sha256": checksum}


def write_archive(store: Store, items: Sequence[StoredFile], file: IO[bytes]) -> list[StoredFile]:
    """Returns the items that went in. One that a prune has removed meanwhile does not."""
    written, lines = [], []
    with zipfile.ZipFile(file, "w") as archive:
        for item in items:
            try:
                packed = store.read(item.name)
            except (FileNotFoundError, Damaged):
                continue
            archive.writestr(_member(item.name), packed)
            written.append(item)
            lines.append(_line(item.name, packed))
        archive.writestr(_member(MANIFEST), json.dumps(_manifest(lines)))
    return written


class _Refused(Exception):
    """The reason that an archive is not imported."""


def _require_plain(member: zipfile.ZipInfo) -> None:
    name = member.orig_filename
    if name != MANIFEST and not (NAME.fullmatch(name) and name.partition("/")[0] in KINDS):
        raise _Refused(f"{name[:160]!r} is not the name of a stored run or decision")
    if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG):
        raise _Refused(f"{name} is not a plain file")
    if member.compress_type != zipfile.ZIP_STORED or member.flag_bits & 0x41:
        raise _Refused(f"{name} is compressed or encrypted, which `cache export` never does")
    if member.file_size != member.compress_size or member.file_size > LARGEST:
        raise _Refused(f"{name} is too large, or not of the size that it states")


def _read_manifest(archive: zipfile.ZipFile) -> object:
    if MANIFEST not in archive.namelist():
        raise _Refused("it was not made by `theorycheck cache export`")
    _require_plain(archive.getinfo(MANIFEST))
    try:
        manifest = json.loads(archive.read(MANIFEST))
        found = manifest["format"]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise _Refused("its manifest is damaged") from None
    if found != FORMAT:
        raise _Refused(
            f"it has format {found!r:.20} and this version reads format {FORMAT}; upgrade theorycheck"
        )
    return manifest


def _checked_items(archive: zipfile.ZipFile, size: int, today: Today) -> list[StoredFile]:
    manifest, members = _read_manifest(archive), archive.infolist()
    for member in members:
        _require_plain(member)
    if len(set(archive.namelist())) < len(members):
        raise _Refused("it holds a name twice")
    if sum(member.file_size for member in members) > size:
        raise _Refused("its entries overlap")
    items, lines, room = [], [], LARGEST + _MOST_INFLATION * size
    for name in sorted(set(archive.namelist()) - {MANIFEST}):
        packed = archive.read(name)
        try:
            text = inflate(packed)
            if (room := room - len(text)) < 0:
                raise _Refused(f"it unpacks to over {_MOST_INFLATION} times its size")
            entry = parse(name, text)
            items.append(StoredFile(name, today.state(name, entry), len(packed), 0, entry.origin))
        except Damaged as damage:
            raise _Refused(f"{name} is damaged: {damage}") from None
        lines.append(_line(name, packed))
    if manifest != _manifest(lines):
        raise _Refused("its entries are not those that its manifest lists")
    return items


def _sound(store: Store, name: str, today: Today) -> bool:
    with suppress(FileNotFoundError, NotADirectoryError):
        return examined(store, name, today)[0] != "damaged"
    return False


def _copy(archive: zipfile.ZipFile, names: Sequence[str], store: Store, today: Today) -> int:
    root = store.folder.resolve()
    for group in {Path(name).parent for name in names}:
        if not (root / group).resolve().is_relative_to(root):
            raise StoreError(f"cannot import: a link leads {store.folder / group} out of the store")
    new = [name for name in names if not _sound(store, name, today)]
    for name in new:
        store.write(name, archive.read(name))
    return len(new)


def import_archive(path: Path, today: Today) -> tuple[Store, list[StoredFile], int]:
    """The store, the archive's items, and how many were new to it. A sound entry that is there stays.

    All of it is read and checked before the store is touched.
    """
    with ExitStack() as opened:
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                raise _Refused("it is not a file")
            archive = opened.enter_context(zipfile.ZipFile(path))
            items = _checked_items(archive, status.st_size, today)
        except (_Refused, OSError) as error:
            raise InputError(f"cannot import {path}: {getattr(error, 'strerror', None) or error}") from None
        except _UNREADABLE:
            raise InputError(f"cannot import {path}: it is cut short, damaged, or not an archive") from None
        store = Store.open()
        with store.using():
            return store, items, _copy(archive, [item.name for item in items], store, today)
