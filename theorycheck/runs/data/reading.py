"""Finding a data set in the folder or archive that `THEORYCHECK_DATA` names, and reading it."""

import gzip
import os
import re
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TypeVar

import numpy as np
import platformdirs

from theorycheck.runs.data import formats
from theorycheck.runs.data.catalogue import MNIST, PublicData
from theorycheck.runs.data.dataset import BadData, Dataset, MissingData, Split

T = TypeVar("T")

_MNIST_FILES = [
    f"{part}-{kind}-ubyte" for part in ("train", "t10k") for kind in ("images-idx3", "labels-idx1")
]
_MNIST_FILE = re.compile(r"(train|t10k)-(images[-.]idx3|labels[-.]idx1)-ubyte(\.gz)?")
_CIFAR_FILE = re.compile(r"(data_batch_[1-5]|test_batch)(\.bin)?")
_CIFAR_ARCHIVE = re.compile(r"cifar-?10(?!\d).*\.(tar|tar\.gz|tgz)", re.IGNORECASE)
# The data folder may be large, as a home folder is, so only folders with such names are entered.
_MNIST_FOLDER = re.compile(r"mnist|raw|(train|t10k)-.*-ubyte", re.IGNORECASE)
_CIFAR_FOLDER = re.compile(r"cifar([-_]?10(?!\d).*)?", re.IGNORECASE)
_DEPTH = 3


def data_folder() -> Path:
    return Path(os.environ.get("THEORYCHECK_DATA") or platformdirs.user_data_dir("theorycheck")).expanduser()


@contextmanager
def _naming(place: Path | str) -> Iterator[None]:
    try:
        yield
    except BadData:
        raise
    except (OSError, EOFError, ValueError, zlib.error, tarfile.TarError) as error:
        reason = getattr(error, "strerror", None) or str(error).splitlines()[0].rstrip(":")
        raise BadData(f"cannot read {place}: {reason}") from None


@dataclass(frozen=True)
class _File:
    place: str
    content: bytes

    @classmethod
    def at(cls, path: Path) -> "_File":
        with _naming(path):
            return cls(str(path), path.read_bytes())

    def parsed(self, parse: Callable[[bytes], T]) -> T:
        # By content, not by name: browsers unpack a download and leave its name alone.
        with _naming(self.place):
            return parse(gzip.decompress(self.content) if self.content[:2] == b"\x1f\x8b" else self.content)


def _files_under(root: Path, folder: re.Pattern[str], depth: int = _DEPTH) -> Iterator[Path]:
    """Nearer files come first."""
    with _naming(root):
        entries = sorted(root.iterdir()) if root.is_dir() else []
        yield from filter(Path.is_file, entries)
    for entry in entries:
        if depth and folder.fullmatch(entry.name):
            yield from _files_under(entry, folder, depth - 1)


def candidate_files() -> set[Path]:
    """Every file that a data set could be read from."""
    if (root := data_folder()).is_file():
        return {root}
    found = (path for folder in (_MNIST_FOLDER, _CIFAR_FOLDER) for path in _files_under(root, folder))
    names = (_MNIST_FILE, _CIFAR_FILE, _CIFAR_ARCHIVE)
    return {path for path in found if any(name.fullmatch(path.name) for name in names)}


def _read_mnist(root: Path) -> tuple[Split, Split] | None:
    paths: dict[str, Path] = {}
    for path in _files_under(root, _MNIST_FOLDER):
        if _MNIST_FILE.fullmatch(path.name):
            paths.setdefault(path.name.removesuffix(".gz").replace(".", "-"), path)
    if not paths:
        return None
    if missing := [name for name in _MNIST_FILES if name not in paths]:
        raise MissingData(f"the MNIST data lacks {', '.join(missing)}; {_remedy(MNIST)}")

    def split(images: Path, labels: Path) -> Split:
        found = Split(
            _File.at(images).parsed(formats.idx_images), _File.at(labels).parsed(formats.idx_labels)
        )
        if len(found.images) != len(found.labels):
            raise BadData(f"{images} has {len(found.images):,} images and {labels} has {len(found):,} labels")
        return found

    in_order = [paths[name] for name in _MNIST_FILES]
    return split(*in_order[:2]), split(*in_order[2:])


def _archived_batches(archive: Path) -> dict[str, _File]:
    """Nothing is unpacked to disk, so a member's path cannot matter."""
    batches = {}
    with _naming(archive), tarfile.open(archive) as tar:
        for member in tar:
            name = PurePosixPath(member.name).name
            if member.isfile() and _CIFAR_FILE.fullmatch(name) and (stream := tar.extractfile(member)):
                batches[name] = _File(f"{member.name} in {archive}", stream.read())
        # gzip compares its checksum only at the very end, which tarfile stops short of.
        while tar.fileobj.read(1 << 20):
            pass
    if not batches:
        raise BadData(f"{archive} holds no CIFAR-10 batches")
    return batches


def _cifar_copies(root: Path) -> Iterator[dict[str, _File]]:
    """Folders of batches, and then archives, which are slower to read."""
    if root.is_file():
        yield _archived_batches(root)
    paths = list(_files_under(root, _CIFAR_FOLDER))
    batches = [path for path in paths if _CIFAR_FILE.fullmatch(path.name)]
    for form in dict.fromkeys((path.parent, path.suffix) for path in batches):
        yield {path.name: _File.at(path) for path in batches if (path.parent, path.suffix) == form}
    yield from (_archived_batches(path) for path in paths if _CIFAR_ARCHIVE.fullmatch(path.name))


def _read_cifar(root: Path, source: PublicData) -> tuple[Split, Split] | None:
    """The largest copy, so that a subset does not hide the whole set once that is fetched beside it."""
    copies: list[tuple[Split, Split]] = []
    lacking = ""
    for files in _cifar_copies(root):
        parse = {"": formats.cifar_python, ".bin": formats.cifar_binary}
        batches = {Path(name).stem: files[name].parsed(parse[Path(name).suffix]) for name in sorted(files)}
        if missing := [name for name in ("data_batch_1", "test_batch") if name not in batches]:
            lacking = " and ".join(missing)
            continue
        test, parts = batches.pop("test_batch"), batches.values()
        images, labels = [part.images for part in parts], [part.labels for part in parts]
        copies.append((Split(np.concatenate(images), np.concatenate(labels)), test))
        if tuple(map(len, copies[-1])) == source.sizes:
            break
    if lacking and not copies:
        raise MissingData(f"the CIFAR-10 data lacks {lacking}; {_remedy(source)}")
    return max(copies, key=lambda splits: sum(map(len, splits)), default=None)


def _remedy(source: PublicData) -> str:
    return f"run `theorycheck data fetch {source.key}`, or set THEORYCHECK_DATA to a folder that has it"


def read_dataset(source: PublicData, root: Path | None = None) -> Dataset:
    """The message of `MissingData` names no path, since it may go into a report."""
    root = root or data_folder()
    splits = _read_mnist(root) if source.key == MNIST.key else _read_cifar(root, source)
    if splits is None:
        raise MissingData(f"there is no {source.name} data; {_remedy(source)}")
    return Dataset(source.name, *splits, source.sizes)
