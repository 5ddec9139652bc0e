"""Where a result goes: standard output, or a file that is written whole or not at all."""

import errno
import os
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from theorycheck.errors import InputError
from theorycheck.files import encoded, write_whole

# What these name may be a regular file that the shell opened, as in `-o /dev/stdout >> log`.
_DESCRIPTOR_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


def _unwritable(path: Path | str, error: OSError) -> InputError:
    return InputError(f"cannot write {path}: {error.strerror}")


def is_stream(path: Path) -> bool:
    """A device or a pipe, such as /dev/stdout, must be written to and not replaced."""
    descriptor = path.absolute().parent in _DESCRIPTOR_FOLDERS
    return path.exists() and not path.is_dir() and (descriptor or not path.is_file())


def require_writable(path: Path, *, make_folder: bool = False) -> None:
    """Say so now, rather than after the audit."""
    try:
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            path.stat()  # Names a loop of links, which the tests below would take for a missing file.
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if not is_stream(path):
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
            if path.exists():
                path.open("ab").close()
    except OSError as error:
        raise _unwritable(path, error) from None


def write_files(files: Mapping[Path, str | bytes]) -> None:
    try:
        for path in files:
            path.parent.mkdir(exist_ok=True)
        for path in filter(is_stream, files):
            with path.open("ab") as stream:
                stream.write(encoded(files[path]))
        write_whole({path.resolve(): each for path, each in files.items() if not is_stream(path)})
    except OSError as error:
        raise _unwritable(" and ".join(map(str, files)), error) from None


def require_folder(folder: Path) -> None:
    """Of one that is made only if there is something to put in it."""
    if folder.is_dir():
        require_writable(folder / "any")
    elif folder.exists() or folder.is_symlink():
        raise InputError(f"cannot write in {folder}: it is not a folder")


def emit(text: str) -> None:
    """A reader that stops early, as `head` does, leaves the exit status to the verdicts."""
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        closed = errno.EINVAL if sys.platform == "win32" else errno.EPIPE
        if not isinstance(error, BrokenPipeError) and error.errno != closed:
            raise _unwritable("standard output", error) from None
