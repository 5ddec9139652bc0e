"""Keeping standard output for the result, whatever a suite's Python, its C code or its subprocesses print."""

import ctypes
import io
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress

_OUTPUT, _ERROR = 1, 2
_DRAINED = "\0\n"


def encode_as_utf8() -> None:
    """A terminal keeps the encoding that it can show. A file or a pipe must not depend on the system."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def flush() -> None:
    """Python's buffers and C's."""
    for stream in (sys.stdout, sys.__stdout__, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            if stream:
                stream.flush()
    ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)


class _Unclosable(io.BufferedWriter):
    def close(self) -> None:
        self.flush()


def lent_error() -> io.TextIOWrapper:
    """Standard error for a user's code, which may close it, or wrap it in something that does."""
    buffer = _Unclosable(io.FileIO(_ERROR, "w", closefd=False))
    return io.TextIOWrapper(buffer, encoding="utf-8", errors="backslashreplace", line_buffering=True)


def divert_output() -> None:
    """From now on, standard output is standard error."""
    with suppress(OSError, ValueError, AttributeError):
        sys.stdout.flush()
    with suppress(OSError):
        os.dup2(_ERROR, _OUTPUT)


@contextmanager
def output_diverted() -> Iterator[None]:
    flush()
    kept = os.dup(_OUTPUT)
    divert_output()
    error = lent_error() if sys.stderr is sys.__stderr__ else sys.stderr
    try:
        with redirect_stdout(error), redirect_stderr(error):
            yield
    finally:
        flush()
        os.dup2(kept, _OUTPUT)
        os.close(kept)


@contextmanager
def error_relayed(show: Callable[[str], None]) -> Iterator[None]:
    """Each line of standard error goes to `show`. A process that is started here keeps writing there."""
    reading, writing = os.pipe()
    kept, drained = os.dup(_ERROR), threading.Event()

    def relay() -> None:
        with os.fdopen(reading, encoding="utf-8", errors="replace", newline="\n") as lines:
            for line in lines:
                if text := line.removesuffix(_DRAINED):
                    show(text.rstrip("\r\n"))
                if text != line:
                    drained.set()

    threading.Thread(target=relay, daemon=True).start()
    flush()
    os.dup2(writing, _ERROR)
    try:
        yield
    finally:
        flush()
        os.dup2(kept, _ERROR)
        os.write(writing, _DRAINED.encode())
        drained.wait(1)
        os.close(writing)
        os.close(kept)
