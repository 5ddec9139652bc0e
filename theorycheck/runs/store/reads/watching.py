"""Noting what a user's code reads, while a suite is loaded or a run is made."""

import importlib.util
import os
import sys
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from theorycheck.runs.store.reads import hooks, variables
from theorycheck.runs.store.reads.askers import Asker, asker_of, importing, side_of
from theorycheck.runs.store.reads.inputs import ABSENT, WORKING_FOLDER, Input, Kind, present_value

# Python's own housekeeping, such as finding the lines for a warning, or a place for a temporary file.
_HOUSEKEEPING = ("linecache", "inspect", "sysconfig", "platform", "ctypes", "gettext", "zipimport", "uuid")
_IMPORT_SYSTEM = ("importlib._bootstrap", "_frozen_importlib", "importlib.metadata")
_OF_THE_MACHINE = ("/proc/", "/sys/", "/dev/null", "/dev/zero", "/dev/urandom", "/dev/random", "/dev/tty")
_OF_THE_SYSTEM = ("/etc/", "/usr/", "/lib", "/opt/", "/var/", "/run/", "/System/", "/Library/", sys.prefix)

_absolute = os.path.abspath
_started_by_users: weakref.WeakSet[threading.Thread] = weakref.WeakSet()


class Note(NamedTuple):
    input: Input
    """A variable, an absolute path, or a path from the folder in which the command started."""
    by: str
    """The file whose code read it. For a module's source, the file that imported it."""


@dataclass
class Watch:
    own: frozenset[str]
    loading: bool
    moved: bool = False
    """Whether the working folder may be another than the command's."""
    deaf: bool = False
    """Whether all is taken for the engine's own doing."""
    notes: dict[Note, str] = field(default_factory=dict)
    unseen: dict[str, str] = field(default_factory=dict)
    """By file, what it did that hides its inputs."""
    acted: set[str] = field(default_factory=set)
    """The files that set a variable or the working folder."""
    modules: set[str] = field(default_factory=set)
    """The top-level modules of the code that read."""
    from_working_folder: set[str] = field(default_factory=set)
    """Absolute paths that were made from the working folder."""
    written: dict[str, Kind] = field(default_factory=dict)
    """Paths that it wrote whole, with `content`, or only added to, with `presence`."""
    _sought: set[str] = field(default_factory=set)
    """Paths that the user's own code looked for."""
    _outsiders: set[threading.Thread] = field(default_factory=set)
    _going_through: FrameType | None = None

    def hear(self, event: str, arguments: tuple[Any, ...], frame: FrameType) -> None:
        unheard = self.deaf or threading.current_thread() in self._outsiders
        asker = None if unheard else asker_of(frame, self.own)
        # The call itself will refuse arguments that make no path or name.
        with suppress(TypeError, ValueError, OSError):
            if event == "setenv":
                self._set(asker, *arguments)
            elif asker and not asker.went_through(*_HOUSEKEEPING):
                self._sort(event, arguments, asker, frame)
            elif asker and event == "ctypes.dlopen" and os.sep in str(arguments[0]):
                self._note_path("content", os.fsdecode(arguments[0]), asker)

    def _sort(self, event: str, arguments: tuple[Any, ...], asker: Asker, frame: FrameType) -> None:
        if event == "getenv":
            self._get(os.fsdecode(arguments[0]), asker)
        elif event == "environ":
            self._going_through = asker.frame
            if not asker.library:
                self._note_variable(variables.ALL, asker)
        elif event == "getcwd":
            self._locate(asker, frame)
        elif event in hooks.STARTS or event == "socket.connect":
            if not asker.library:
                self._hide(asker, "starts a process" if event in hooks.STARTS else "opens a connection")
        elif event == "import":
            if arguments[1] and side_of(arguments[1]) == "user":  # A compiled module.
                self._note_path("source", arguments[1], asker)
        elif not isinstance(arguments[0], int):
            self._touch(event, os.fsdecode(arguments[0] or os.curdir), arguments, asker)

    def _set(self, asker: Asker | None, name: str | bytes, value: str | bytes | None) -> None:
        if asker is None or asker.library:
            changes = variables.by_imports
        elif self.loading:
            changes = variables.by_the_suite
            self.acted.add(asker.file)
        else:
            changes = variables.by_imports if importing(asker.frame) else variables.by_the_run
        changes.note(os.fsdecode(name), None if value is None else os.fsdecode(value))

    def _get(self, name: str, asker: Asker) -> None:
        if asker.frame is self._going_through and not asker.called("get", "__contains__"):
            return
        by_name = asker.direct and not asker.went_through("tempfile", "shutil", "subprocess")
        makes_a_path = asker.called("expanduser", "expandvars") and not asker.library
        if by_name or makes_a_path or not variables.OF_THE_SESSION.fullmatch(name):
            self._note_variable(name, asker)

    def _note_variable(self, name: str, asker: Asker) -> None:
        if name not in variables.ONE_THREAD:
            self._note(Input("initial" if self.loading else "variable", name), asker)

    def _locate(self, asker: Asker, frame: FrameType) -> None:
        """A library may ask where it is for no reason, as `numpy.loadtxt` does."""
        tail = frame.f_locals.get("path", "") if frame.f_code.co_name == "abspath" else ""
        idle = tail == os.curdir and not asker.direct
        if not (idle or self.moved or asker.library or asker.went_through("tempfile")):
            self.from_working_folder.add(_absolute(os.fsdecode(tail)))

    def _touch(self, event: str, path: str, arguments: tuple[Any, ...], asker: Asker) -> None:
        if any(module.startswith(_IMPORT_SYSTEM) for module, _ in asker.through):
            if event == "open" and asker.called("get_data"):
                self._import(path, asker)
        elif event == "os.chdir":
            if not (self.moved or Path(path).is_absolute()):
                self.from_working_folder.add(str(Path.cwd()))
            self.moved = True
            self.acted.add(asker.file)
        elif event == "os.mkdir":
            if not Path(path).exists():
                self.written[_absolute(path)] = "content"
        elif event in ("os.rename", "os.link"):
            self._note_path("content", path, asker)
            self.written[_absolute(os.fsdecode(arguments[1]))] = "content"
        elif event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            whole = arguments[2] & (os.O_TRUNC | os.O_EXCL) or self.written.get(_absolute(path)) == "content"
            if not Path(path).is_dir():  # `tempfile` opens its folder by name.
                self.written[_absolute(path)] = "content" if whole else "presence"
        elif not (asker.went_through("tempfile") or asker.called("rmtree", "makedirs", "mkdir")):
            self._look(event, path, asker)

    def _look(self, event: str, path: str, asker: Asker) -> None:
        if event == "readlink":
            self._note_path("link", path, asker)
        elif event in ("os.listdir", "os.scandir"):
            self._note_path("listing", path, asker)
        elif event in ("open", "sqlite3.connect"):
            self._note_path("content", path.removeprefix("file:").partition("?mode=")[0], asker)
        elif not asker.called("realpath", "resolve"):
            wanted = asker.through[-1][1] if asker.through else event
            measured = asker.direct and wanted in ("stat", "lstat", "getsize", "getmtime", "getctime")
            self._note_path("status" if measured else "presence", path, asker)
            if asker.direct:
                self._sought.add(_absolute(path))

    def _import(self, path: str, asker: Asker) -> None:
        if path.endswith(".pyc") and "__pycache__" in path:
            path = importlib.util.source_from_cache(path)
        if side_of(path) == "user":
            self._note_path("source" if path.endswith(".py") else "content", path, asker)

    def _is_its_own(self, whole: str) -> bool:
        """Whether it is a file that this run wrote, or in a folder that it made."""
        real = Path(whole).resolve() if self.written else None
        places = (real, *real.parents) if real else ()
        return any(self.written.get(str(each)) == "content" for each in (*places, whole))

    def _note_path(self, kind: Kind, path: str, asker: Asker) -> None:
        whole = _absolute(path)
        if whole.startswith(_OF_THE_MACHINE) or "__pycache__" in whole or self._is_its_own(whole):
            return
        if kind != "source" and not asker.direct and side_of(whole) != "user":
            return  # A library's own files go with its version.
        if asker.library and (kind != "content" or whole.startswith(_OF_THE_SYSTEM) or f"{os.sep}." in whole):
            return
        if kind == "content" and (Path(path).is_fifo() or Path(path).is_char_device()):
            self._hide(asker, "reads a pipe or a device")
        elif Path(path).is_absolute() or self.moved:
            self._note(Input(kind, str(Path(path).absolute())), asker)
        else:
            self._note(Input(kind, path, WORKING_FOLDER), asker)

    def _note(self, each: Input, asker: Asker) -> None:
        if (note := Note(each, asker.file)) not in self.notes:
            self.notes[note] = present_value(each)
            if asker.user:
                self.modules.add(str(asker.user.f_globals.get("__name__")).partition(".")[0])

    def _hide(self, asker: Asker, deed: str) -> None:
        self.unseen.setdefault(asker.file, f"{Path(asker.file).name} {deed}")

    def settle(self) -> None:
        """What it looked for and then made counts as it was left, since that is what a later run finds."""
        for note, value in list(self.notes.items()):
            each = note.input
            if each.kind == "initial":
                later = Input("variable", each.name)
                self.notes[Note(later, note.by)] = present_value(later)
            elif each.kind == "variable" or not (kind := self.written.get(_absolute(each.name))):
                continue
            elif each.kind == "presence" and _absolute(each.name) not in self._sought:
                del self.notes[note]  # A library looked before it wrote, as in saving a picture.
            elif value == ABSENT:
                del self.notes[note]
                made = each._replace(kind=kind if each.kind == "presence" else each.kind)
                self.notes[Note(made, note.by)] = present_value(made)
        self._going_through = None


@contextmanager
def watching(watch: Watch) -> Iterator[None]:
    """Threads that were there before are not heard, unless a user's code started them."""
    hooks.install()
    before = set(threading.enumerate())
    watch._outsiders = before - set(_started_by_users) - {threading.current_thread()}
    hooks.listeners.append(watch.hear)
    try:
        yield
    finally:
        del hooks.listeners[-1:]
        _started_by_users.update(set(threading.enumerate()) - before)
