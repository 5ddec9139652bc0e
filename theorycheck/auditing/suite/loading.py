"""Finding a suite, by the name under which a package offers it or by its folder, and the claims in it."""

import gc
import importlib
import os
import re
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from fnmatch import fnmatch
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import NoReturn

import charset_normalizer

from theorycheck.auditing.suite.claim import Claim
from theorycheck.auditing.suite.suite import Suite
from theorycheck.checks.check import Check
from theorycheck.errors import InputError, LocatedError, unknown
from theorycheck.folders import begin_with, mount_path, mounted, unloaded
from theorycheck.missing import missing_behind, not_installed
from theorycheck.runs.store.identity import reached
from theorycheck.runs.store.reads.inputs import folder_of
from theorycheck.runs.store.reads.ledger import is_self_contained, ledger
from theorycheck.runs.store.sources import ENGINE
from theorycheck.shell import with_slashes
from theorycheck.source_line import SourceLine, is_a_users
from theorycheck.streams import output_diverted

_MAKES_A_CLAIM = re.compile(r"^[^#\n]*\bClaim\b", re.MULTILINE)
_NAMES_A_CLAIM = re.compile(r"^(\w+) *= *(?:\w+\.)?Claim\(", re.MULTILINE)
_ENCODINGS = ["utf_8", "utf_16", "latin_1"]
"""Python refuses some files in these. A claim in one must end in that error, and not be passed over."""

_GROUP = "theorycheck.suites"


def _files(package: str) -> Iterator[tuple[Path, tuple[str, ...]]]:
    """Each with the parts of its module's name. Hidden folders and environments are passed over."""
    for top in sys.modules[package].__path__:
        for folder, inner, names in os.walk(top):
            shown = (each for each in inner if not each.startswith((".", "_")))
            inner[:] = sorted(each for each in shown if not _is_an_environment(Path(folder, each)))
            for path in (Path(folder, each) for each in sorted(names) if fnmatch(each, "[!.]*.py")):
                yield path, path.relative_to(top).with_suffix("").parts


def _is_an_environment(folder: Path) -> bool:
    marks = ("pyvenv.cfg", "conda-meta")
    return folder.name == "site-packages" or any((folder / mark).exists() for mark in marks)


def _refuse_a_lost_claim(path: Path, text: str) -> None:
    seen = set()
    for found in _NAMES_A_CLAIM.finditer(text):
        if found[1] in seen:
            line = SourceLine(str(path), text.count("\n", 0, found.start()) + 1)
            raise LocatedError(f"{line}: this replaces an earlier `{found[1]}`; give each its own name")
        seen.add(found[1])


def _in_order(claim: Claim) -> tuple[list[tuple[bool, int, str]], str]:
    """As a paper numbers them: 3.2, then 3.10, then B.1."""
    parts = re.findall(r"\d+|[a-z]+", claim.id.partition("-")[2])
    numbered = parts if any(part.isdigit() for part in parts) else ["~"]
    return [(not part.isdigit(), int(part) if part.isdigit() else 0, part) for part in numbered], claim.id


def claims_in(package: str) -> list[Claim]:
    """Each claim that a file in `package` names, alone or in a list, in the order of their numbers.

    In a suite's `__init__.py`, `package` is `__name__`. A file without the word `Claim` is not imported,
    nor is one in a subfolder without a line like `claim = Claim(`, or in a folder whose name starts with _.
    """
    found: dict[Claim, None] = {}
    for path, parts in _files(package):
        text = str(charset_normalizer.from_path(path, cp_isolation=_ENCODINGS, threshold=1).best())
        if not (_NAMES_A_CLAIM if parts[1:] else _MAKES_A_CLAIM).search(text):
            continue
        if dotted := next((each for each in parts if "." in each), None):
            end = ".py" * (dotted == path.stem)
            raise InputError(f"Python cannot import {dotted}{end}; name it {dotted.replace('.', '_')}{end}")
        _refuse_a_lost_claim(path, text)
        module = importlib.import_module(".".join((package, *parts)).removesuffix(".__init__"))
        for value in vars(module).values():
            listed = value if isinstance(value, list | tuple) else [value]
            found |= dict.fromkeys(each for each in listed if isinstance(each, Claim))
    if not found:
        raise InputError("none of its files has a Claim; `theorycheck new` starts a suite")
    # A file that is imported by its bare name as well makes its claims twice.
    return sorted({(claim.id, claim.written_at): claim for claim in found}.values(), key=_in_order)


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
            cause += " (in a formula, write & for `and`, | for `or`, and use sympy's Max, log and sqrt)"
        if library := missing_behind(error):
            cause = (
                f"it needs {not_installed(library)}; import that inside the trainer's function, "
                "and only the checks that need it are skipped"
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


def _is_own_check(value: object) -> bool:
    return isinstance(value, Check) and type(value).__module__.partition(".")[0] != ENGINE


def has_own_checks(suite: object) -> bool:
    """Whether it has a kind of check that is not the engine's."""
    return any(map(_is_own_check, reached(suite)))


def _installed(name: str, entry: EntryPoint) -> object:
    with _contained(name, entry.module):
        suite = entry.load()
    # A large suite takes seconds to import. A worker needs it only for code that it could have changed.
    parts = reached(suite)
    trainers = (each for each in parts if hasattr(each, "step_cost"))
    needed = any(map(_is_own_check, parts)) or not all(map(is_self_contained, trainers))
    begin_with(entry.module if needed else None)
    return replace(suite, address=name) if isinstance(suite, Suite) and suite.name != name else suite


def _from_folder(name: str) -> object:
    folder = mount_path(Path(name))
    ledger.forget(unloaded(mounted()))
    with _contained(name, folder.name):
        suite = getattr(importlib.import_module(folder.name), "suite", None)
        if suite is None:
            suite = Suite(folder.path.name, folder.path.name, claims=claims_in(folder.name))
        return replace(suite, address=with_slashes(name)) if isinstance(suite, Suite) else suite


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
