"""Downloading a data set's official files. A file appears under its name only once its checksum is right."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pooch
from requests import RequestException

from theorycheck.errors import InputError
from theorycheck.runs.data.catalogue import OfficialFile, PublicData

Progress = Callable[[OfficialFile, int], None]
"""Told how many bytes of a file have arrived."""

_RETRIES = 2
# The checksum is of the file as it lies on the server.
_HTTP = pooch.HTTPDownloader(chunk_size=1 << 18, timeout=30, headers={"Accept-Encoding": "identity"})


class _Arriving(io.BufferedWriter):
    """It ends a download that outgrows the official file, before that can fill the disk."""

    def __init__(self, path: str, file: OfficialFile, progress: Progress) -> None:
        super().__init__(io.FileIO(path, "w"))
        self.file, self.progress = file, progress

    def write(self, chunk: Any) -> int:
        if (arrived := self.tell() + len(chunk)) > self.file.size:
            raise ValueError(f"it sent more than the official {self.file.size:,} bytes")
        self.progress(self.file, arrived)
        return super().write(chunk)


def _fetch_file(file: OfficialFile, addresses: Sequence[str], folder: Path, progress: Progress) -> bool:
    """Whether it had to be downloaded."""
    failures, tried = [], []

    def download(address: str, path: str, fetcher: pooch.Pooch) -> None:
        tried.append(address)
        with _Arriving(path, file, progress) as arriving:
            _HTTP(address, arriving, fetcher)

    for address in addresses:
        fetcher = pooch.create(folder, address, registry={file.name: file.sha256}, retry_if_failed=_RETRIES)
        try:
            fetcher.fetch(file.name, downloader=download)
            return bool(tried)
        except (RequestException, ValueError) as error:
            failures.append(f"{tried[-1]}: {error}")
    raise InputError(f"cannot fetch {file.name} ({'; '.join(failures)}); --from can name a mirror")


def fetch(source: PublicData, folder: Path, progress: Progress, mirror: str | None = None) -> list[str]:
    """The names of the files that were downloaded. Those already there, with the right checksum, are kept."""
    if mirror is not None and not mirror.lower().startswith(("http://", "https://")):
        raise InputError(f"--from takes an address that begins with http:// or https://, not {mirror!r}")
    pooch.get_logger().setLevel("WARNING")
    addresses = [mirror] if mirror else source.addresses
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return [file.name for file in source.files if _fetch_file(file, addresses, folder, progress)]
    except OSError as error:
        raise InputError(
            f"cannot write to {folder}: {error.strerror or error}; THEORYCHECK_DATA can name another folder"
        ) from None
