"""Finding a suite: by the name under which a package offers it, or by its folder."""

import gc
import importlib
import os
import re
import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import NoReturn

from theorycheck.auditing.suite.collecting import claims_in
from theorycheck.auditing.suite.suite import Suite
from theorycheck.checks.check import Check
from theorycheck.errors import InputError, LocatedError, unknown
from theorycheck.folders import begin_with, mount_path, mounted, unloaded
from theorycheck.runs.store.identity import reached
from theorycheck.runs.store.reads.inputs import folder_of
from theorycheck.runs.store.reads.ledger import is_self_contained, ledger
from theorycheck.runs.store.sources import ENGINE
from theorycheck.source_line import SourceLine, is_a_users
from theorycheck.streams import output_diverted

_GROUP = "theorycheck.suites"


def offered(name: str) -> EntryPoint | None:
    """What an installed package offers as `name`. It is refused if a suite here has that name too."""
    entry = next(iter(entry_points(group=_GROUP, name=name.lower())), None)
    here = Path(name, "__init__.py")
    if entry and here.is_file() and folder_of(entry.module) != here.parent.resolve():
        raise InputError(
            f"{name} is both an installed suite and a folder here; "
            f"give ./{name} for the folder, or start elsewhere for the installed one"
        )
    return entry


def _line_of(error: BaseException, package: str) -> SourceLine | None:
    """The last line of the suite's own that ran, or the one that Python could not read."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return SourceLine(error.filename, error.lineno)
    frames = [pair for pair in traceback.walk_tb(error.__traceback__) if is_a_users(pair[0].f_code)]
    files = (
        each.f_code.co_filename for each, _ in frames if each.f_globals.get("__package__", "") == package
    )
    if (first := next(files, None)) is None:
        return None
    own = (SourceLine(frame.f_code.co_filename, line) for frame, line in reversed(frames))
    return next(each for each in own if Path(each.file).parent == Path(first).parent)


@contextmanager
def _naming_the_line(name: str, package: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        written_at = _line_of(error, package)
        text = error.msg if isinstance(error, SyntaxError) else error
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {text}"
        if isinstance(error, TypeError) and re.search("truth value|ufunc|convert expression", str(error)):
            cause = (
                f"{cause} (in a formula, write & for `and`, | for `or`, and use sympy's Max, log and sqrt)"
            )
        at = "" if written_at is None or isinstance(error, LocatedError) else f"{written_at}: "
        raise InputError(f"the suite {name} cannot be loaded: {at}{cause}") from error


@contextmanager
def _contained(name: str, package: str) -> Iterator[None]:
    """A suite is imported in this process. What it reads is noted, and what it does to the process undone."""
    leave, process, on_interrupt = os._exit, os.getpid(), signal.getsignal(signal.SIGINT)

    def refuse_to_leave(status: int) -> NoReturn:
        if os.getpid() != process or not loading:
            leave(status)
        raise SystemExit(f"os._exit({status})")

    loading = True
    with ExitStack() as stack:
        if on_interrupt is not None and threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, on_interrupt)
        if gc.isenabled():
            # A large suite makes millions of objects and little garbage, so collecting only costs time.
            stack.callback(gc.enable)
            gc.disable()
        stack.callback(vars(os).update, _exit=leave)
        vars(os).update(_exit=refuse_to_leave)
        try:
            with (
                _naming_the_line(name, package),
                output_diverted(),
                ledger.loading([package.partition(".")[0]]),
            ):
                yield
        finally:
            loading = False


def has_own_checks(suite: object) -> bool:
    """Whether it has a kind of check that is not the engine's."""
    kinds = {type(each) for each in reached(suite) if isinstance(each, Check)}
    return any(kind.__module__.partition(".")[0] != ENGINE for kind in kinds)


def _installed(name: str, entry: EntryPoint) -> object:
    with _contained(name, entry.module):
        suite = entry.load()
    # A large suite takes seconds to import. A worker needs it only for code that it could have changed.
    trainers = (each for each in reached(suite) if hasattr(each, "step_cost"))
    begin_with(entry.module if has_own_checks(suite) or not all(map(is_self_contained, trainers)) else None)
    return replace(suite, address=name) if isinstance(suite, Suite) and suite.name != name else suite


def _from_folder(name: str) -> object:
    folder = mount_path(Path(name))
    ledger.forget(unloaded(mounted()))
    with _contained(name, folder.name):
        suite = getattr(importlib.import_module(folder.name), "suite", None)
        if suite is None:
            suite = Suite(folder.path.name, folder.path.name, claims=claims_in(folder.name))
        return replace(suite, address=name) if isinstance(suite, Suite) else suite


def load_suite(name: str | os.PathLike[str]) -> Suite:
    """The suite in a folder, or the one that a package offers in the entry point group `theorycheck.suites`.

    This runs the suite's code. A folder's files are read afresh each time.
    """
    entry = offered(name) if isinstance(name, str) else None
    name = os.fspath(name)
    path = Path(name)
    if entry:
        suite = _installed(name, entry)
    elif name and path.is_dir():
        suite = _from_folder(f"./{name}" if entry_points(group=_GROUP, name=name.lower()) else name)
    elif path.is_file():
        raise InputError(f"{name} is a file, and a suite is a folder: give {path.parent}")
    elif path.name != name:
        raise InputError(f"there is no folder {name}; `theorycheck new` starts a suite")
    else:
        raise unknown("suite", name, entry_points(group=_GROUP).names)
    if not isinstance(suite, Suite):
        raise InputError(f"the suite {name} must be a Suite, not {type(suite).__name__}")
    return suite
