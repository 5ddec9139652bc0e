"""Downloading a data set's official files. A file appears under its name only once its checksum is right."""

import hashlib
import http.client
import time
import urllib.error
import urllib.request
import uuid
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from theorycheck.errors import InputError
from theorycheck.runs.data.catalogue import OfficialFile, PublicData

Progress = Callable[[OfficialFile, int], None]
"""Told how many bytes of a file have arrived."""

PAUSES = (0.0, 1.0, 4.0)
"""Seconds before each round of attempts."""
TIMEOUT = 30.0
_CHUNK = 1 << 18
_WORTH_RETRYING = (408, 429)


class _Failed(Exception):
    def __init__(self, reason: str, *, lasting: bool = False) -> None:
        super().__init__(reason)
        self.lasting = lasting


def _is_official(path: Path, file: OfficialFile) -> bool:
    if not path.is_file() or path.stat().st_size != file.size:
        return False
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256


def _arriving(address: str) -> Iterator[bytes]:
    """Apart from the writing, so that a full disk is not taken for a fault of the network."""
    try:
        with urllib.request.urlopen(address, timeout=TIMEOUT) as response:
            yield from iter(lambda: response.read(_CHUNK), b"")
    except urllib.error.HTTPError as error:
        error.close()
        lasting = error.code < 500 and error.code not in _WORTH_RETRYING
        raise _Failed(f"HTTP status {error.code}", lasting=lasting) from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise _Failed(str(getattr(error, "reason", error))) from None


def _download(address: str, file: OfficialFile, path: Path, progress: Progress) -> None:
    temporary, arrived = path.with_name(f".{uuid.uuid4().hex}.tmp"), 0
    try:
        with temporary.open("wb") as stream:
            for chunk in _arriving(address):
                arrived += stream.write(chunk)
                if arrived > file.size:
                    raise _Failed(f"it sent more than the official {file.size:,} bytes", lasting=True)
                progress(file, arrived)
        if arrived < file.size:
            raise _Failed(f"it sent {arrived:,} of {file.size:,} bytes")
        if not _is_official(temporary, file):
            raise _Failed("its SHA-256 checksum is not the official one")
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def _fetch_file(file: OfficialFile, folders: Sequence[str], path: Path, progress: Progress) -> None:
    failures: dict[str, _Failed] = {}
    addresses = [f"{folder.rstrip('/')}/{file.name}" for folder in folders]
    for pause in PAUSES:
        hopeful = [each for each in addresses if each not in failures or not failures[each].lasting]
        time.sleep(pause if hopeful else 0)
        for address in hopeful:
            try:
                return _download(address, file, path, progress)
            except _Failed as failure:
                failures[address] = failure
    reasons = "; ".join(f"{address}: {failure}" for address, failure in failures.items())
    raise InputError(f"cannot fetch {file.name} ({reasons}); --from can name a mirror")


def fetch(source: PublicData, folder: Path, progress: Progress, mirror: str | None = None) -> list[str]:
    """The names of the files that were downloaded. Those already there, with the right checksum, are kept."""
    if mirror is not None and not mirror.lower().startswith(("http://", "https://")):
        raise InputError(f"--from takes an address that begins with http:// or https://, not {mirror!r}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        wanted = [file for file in source.files if not _is_official(folder / file.name, file)]
        for file in wanted:
            _fetch_file(file, [mirror] if mirror else source.addresses, folder / file.name, progress)
    except OSError as error:
        raise InputError(
            f"cannot write to {folder}: {error.strerror}; THEORYCHECK_DATA can name another folder"
        ) from None
    return [file.name for file in wanted]
