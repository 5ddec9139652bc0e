"""Who opened a file or read a variable, as the stack tells it: a user's code, a library or the engine."""

import os
import sys
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Literal, NamedTuple

import theorycheck.folders as folders

_Side = Literal["python", "engine", "library", "user"]

_ENGINE = str(Path(folders.__file__).parent) + os.sep
# Windows keeps Python's compiled modules beside its library, and not inside it.
_PYTHON = (str(Path(os.__file__).parent) + os.sep, str(Path(sys.base_prefix, "DLLs")) + os.sep)


@cache
def side_of(file: str) -> _Side:
    # A folder's loader is part of the import that a user asked for.
    if file.startswith("<") or file == folders.__file__:
        return "python"
    if file.startswith(_ENGINE):
        return "engine"
    if folders.is_installed(Path(file)):
        return "library"
    return "python" if file.startswith(_PYTHON) else "user"


class Asker(NamedTuple):
    frame: FrameType
    """The innermost that is not of Python's own library."""
    through: list[tuple[str, str]]
    """The module and name of each of Python's functions that it went through, innermost first."""
    direct: bool
    """Whether `frame` is the user's."""
    user: FrameType | None
    """The innermost of the user's. A thread of a pool may have none."""
    library: str
    """The file of the library that is being imported, if that is what asks."""

    @property
    def file(self) -> str:
        return self.library or (self.user or self.frame).f_code.co_filename

    def went_through(self, *packages: str) -> bool:
        return any(module.partition(".")[0] in packages for module, _ in self.through)

    def called(self, *functions: str) -> bool:
        return any(name in functions for _, name in self.through)


def asker_of(frame: FrameType | None, own: frozenset[str]) -> Asker | None:
    """None if the engine asks for its own sake. The packages `own` are a user's, even if installed."""
    first, library = None, ""
    through: list[tuple[str, str]] = []
    while frame:
        code, module = frame.f_code, str(frame.f_globals.get("__name__"))
        side = side_of(file := code.co_filename)
        importing = code.co_name == "<module>" and not file.startswith("<")
        if side == "engine" or (side == "python" and importing):
            return None
        if side == "user" or (side == "library" and module.partition(".")[0] in own):
            return Asker(first or frame, through, first is None, frame, library)
        if side == "library":
            first, library = first or frame, library or file * importing
        elif first is None:
            through.append((module, code.co_name))
        outermost, frame = frame, frame.f_back
    return Asker(first or outermost, through, False, None, library)


def importing(frame: FrameType | None) -> bool:
    """Whether a module's body is running, somewhere above the engine."""
    while frame and side_of(frame.f_code.co_filename) != "engine":
        if frame.f_code.co_name == "<module>":
            return True
        frame = frame.f_back
    return False
