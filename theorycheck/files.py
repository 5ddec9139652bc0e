"""Writing files whole or not at all."""

import sys
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0)


def encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _move(temporary: Path, path: Path) -> None:
    """Windows refuses for as long as another command, or a virus scanner, has either file open."""
    for seconds in _PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            temporary.replace(path)
            return
        time.sleep(seconds)
    temporary.replace(path)


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    temporary = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        yield temporary
        _move(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def write_whole(files: Mapping[Path, str | bytes]) -> None:
    """Everything goes to a temporary file first, so an interruption or a full disk leaves the old files."""
    with ExitStack() as stack:
        # The stack puts the last in place first.
        for path, content in reversed(list(files.items())):
            stack.enter_context(_replacing(path)).write_bytes(encoded(content))


@contextmanager
def writing_whole(path: Path) -> Iterator[IO[bytes]]:
    """As `write_whole`, for one file that is too large to gather in memory."""
    with _replacing(path) as temporary, temporary.open("wb") as file:
        yield file
