"""A stored file: gzip of a checksum line, and a line of JSON each for its making and its value."""

import hashlib
import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from theorycheck.runs.store.fingerprint import Code, Printable

LARGEST = 64 * 2**20
"""Bytes in an entry once unpacked. A small file can unpack to anything."""

Reader = Callable[[Any], Any]

_GZIP = 31


class Damaged(ValueError):
    """The bytes are not the entry that their name promises."""


@dataclass(frozen=True)
class Origin:
    """What a run was made on and with."""

    hardware: Printable
    gpu: bool
    software: Mapping[Printable, Printable]

    def __str__(self) -> str:
        versions = ", ".join(f"{name} {version}" for name, version in sorted(self.software.items()))
        return f"{self.hardware} with {versions}" if versions else self.hardware


@dataclass(frozen=True)
class StoredEntry:
    value: Any
    code: Code | None = None
    origin: Origin | None = None

    def through(self, read: Reader) -> "StoredEntry":
        """With what `read` makes of its value. It refuses a wrong shape by failing in any ordinary way."""
        try:
            return replace(self, value=read(self.value))
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise Damaged("its value has the wrong shape") from None


_ENTRY = TypeAdapter(StoredEntry)


def _checksum(name: str, body: bytes) -> bytes:
    return hashlib.sha256(name.encode() + b"\n" + body).hexdigest().encode()


def pack(name: str, entry: StoredEntry) -> bytes:
    """Raises `OverflowError` for an entry that could not be read back."""
    made = _ENTRY.dump_python(entry, exclude={"value"})
    body = "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in (made, entry.value)).encode()
    text = _checksum(name, body) + b"\n" + body
    if len(text) > LARGEST:
        raise OverflowError(f"a result of {len(text):,} bytes is too large to store")
    return zlib.compress(text, 1, _GZIP)


def inflate(packed: bytes) -> bytes:
    reader = zlib.decompressobj(_GZIP)
    try:
        text = reader.decompress(packed, LARGEST + 1)
    except zlib.error:
        raise Damaged("it does not unpack") from None
    if len(text) > LARGEST:
        raise Damaged(f"it unpacks to over {LARGEST:,} bytes")
    if not reader.eof or reader.unused_data:
        raise Damaged("it is cut short, or has bytes after its end")
    return text


def parse(name: str, text: bytes) -> StoredEntry:
    checksum, _, body = text.partition(b"\n")
    if checksum != _checksum(name, body):
        raise Damaged("its checksum is wrong")
    try:
        made, value = map(json.loads, body.splitlines())
        return _ENTRY.validate_python({**made, "value": value})
    except (ValueError, TypeError, RecursionError):
        raise Damaged("it is not in the form of an entry") from None


def unpack(name: str, packed: bytes) -> StoredEntry:
    return parse(name, inflate(packed))
