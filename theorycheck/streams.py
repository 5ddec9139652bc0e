"""Keeping standard output for the result, whatever a suite's Python, its C code or its subprocesses print."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress

_OUTPUT, _ERROR = 1, 2


def encode_as_utf8() -> None:
    """A terminal keeps the encoding that it can show. A file or a pipe must not depend on the locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def flush() -> None:
    """Python's buffers and C's."""
    import ctypes

    for stream in (sys.stdout, sys.__stdout__, sys.stderr):
        with suppress(OSError, ValueError):
            if stream:
                stream.flush()
    if os.name == "posix":
        ctypes.CDLL(None).fflush(None)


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
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        flush()
        os.dup2(kept, _OUTPUT)
        os.close(kept)
