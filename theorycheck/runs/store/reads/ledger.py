"""All that users' code has read in this process, and which of it a run depends on.

A run can use what it did not read itself: a module reads as it is imported, and a cached function reads once.
So it depends on what the suite read as it was loaded, and on what was read by any earlier run that shares a
source file with it.
"""

import os
import re
import sys
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import repeat
from pathlib import Path
from typing import Any

from theorycheck.folders import module_files
from theorycheck.runs.store.fingerprint import was_edited
from theorycheck.runs.store.identity import users_modules_of
from theorycheck.runs.store.libraries import loaded_libraries
from theorycheck.runs.store.reads import native, variables
from theorycheck.runs.store.reads.anchoring import Anchors, spelled_in
from theorycheck.runs.store.reads.askers import side_of
from theorycheck.runs.store.reads.inputs import ABSENT, OF_VARIABLES, Input, Reads, folder_of, present_value
from theorycheck.runs.store.reads.watching import Watch, watching
from theorycheck.runs.store.sources import Finder, closure
from theorycheck.runs.trainer import traits_of

_IMPORTS_BY_NAME = re.compile(r"\b(importlib|__import__|sys\.modules|exec(?=\())\b")
"""What such code uses cannot be told from its text, so each of the user's modules that is loaded counts."""
_OF_CLAIMS = re.compile(r"\b(Claim|Suite)\(")

_CHANGED = "changed"
_SMALL = 2**16


@dataclass
class _Page:
    """What was read by the code of one file, or by the runs that share it."""

    values: dict[Input, str] = field(default_factory=dict)
    unseen: str = ""
    acted: bool = False
    """Whether it changed the process as it was imported. That is undone for the next suite."""

    def add(self, each: Input, value: str) -> bool:
        """Whether it is news. Code may have kept either of two values, so then neither is trusted."""
        known = self.values.get(each)
        self.values[each] = value if known in (None, value) else _CHANGED
        return self.values[each] != known


@dataclass(frozen=True)
class _Code:
    """The user's part of a trainer."""

    own: frozenset[str]
    texts: dict[str, str]
    """By file."""
    packages: frozenset[str]


def _text(file: str) -> str:
    with suppress(OSError):
        if Path(file).stat().st_size <= _SMALL or file.endswith(".py"):
            return Path(file).read_text(encoding="utf-8", errors="replace")
    return ""


def _users_modules() -> list[str]:
    return [file for name, file in module_files().items() if name != "__main__" and side_of(file) == "user"]


def is_self_contained(trainer: Any) -> bool:
    """The promise of one package does not cover a subclass, or a function in a field, from another."""
    promised = traits_of(trainer).self_contained
    return promised and len({each.partition(".")[0] for each in users_modules_of(trainer)}) <= 1


@dataclass
class Ledger:
    workplace: Path | None = None
    """Where runs start, if the suite changed its working folder as it was loaded."""
    _loaded: dict[str, _Page] = field(default_factory=dict)
    _run: dict[str, _Page] = field(default_factory=dict)
    _sources: dict[str, str] = field(default_factory=dict)
    """The hash of each of the user's modules, from when it was first seen."""
    _packages: set[str] = field(default_factory=set)
    _from_working_folder: set[str] = field(default_factory=set)
    _code: dict[object, _Code] = field(default_factory=dict)
    _reads: dict[tuple[object, ...], Reads] = field(default_factory=dict)

    @contextmanager
    def loading(self, own: Iterable[str] = ()) -> Iterator[None]:
        """Of a suite. `own` are its packages, if it is installed. The working folder is put back."""
        start, watch = Path.cwd(), Watch(frozenset(own), loading=True)
        modules = len(sys.modules)
        try:
            with watching(watch):
                yield
        finally:
            if watch.moved:
                self.workplace = Path.cwd()
                os.chdir(start)
            for file in _users_modules() if len(sys.modules) != modules else ():
                if file not in self._sources:
                    self._sources[file] = present_value(Input("source", file))
            for file in watch.acted:
                self._loaded.setdefault(file, _Page()).acted = True
            self._take(watch, lambda by: [self._loaded.setdefault(by, _Page())])

    @contextmanager
    def running(self, trainer: object) -> Iterator[None]:
        """The working folder and the variables are put back, so that the next run starts as this one did."""
        start, code = Path.cwd(), self._code_of(trainer)
        watch = Watch(code.own, loading=False, moved=bool(self.workplace), deaf=is_self_contained(trainer))
        try:
            os.chdir(self.workplace or start)
            with watching(watch):
                yield
        finally:
            os.chdir(start)
            variables.by_the_run.undo()
            pages = [self._run.setdefault(file, _Page()) for file in code.texts]
            for note in [each for each in watch.notes if each.input.kind == "source"]:
                self._sources[note.input.name] = watch.notes[note]
                if note.input.name in code.texts:  # The key covers it.
                    del watch.notes[note]
            self._take(watch, lambda by: pages)

    def _take(self, watch: Watch, pages: Callable[[str], list[_Page]]) -> None:
        watch.settle()
        news = [page.add(each, value) for (each, by), value in watch.notes.items() for page in pages(by)]
        for by, deed in watch.unseen.items():
            for page in pages(by):
                news.append(not page.unseen)
                page.unseen = page.unseen or deed
        if any(news) or not watch.from_working_folder <= self._from_working_folder:
            self._reads.clear()
        self._packages |= watch.modules
        self._from_working_folder |= watch.from_working_folder

    def forget(self, unloaded: Callable[[str], bool]) -> None:
        """What was read by the files whose modules are gone, so that another suite can be loaded."""
        for pages in (self._loaded, self._run, self._sources):
            for file in list(filter(unloaded, pages)):
                del pages[file]
        variables.by_the_suite.undo()
        self.workplace = None
        for known in (self._packages, self._from_working_folder, self._code, self._reads):
            known.clear()

    def look_again(self) -> None:
        """Files and variables may have changed since the last audit."""
        self._reads.clear()

    def outdated(self) -> bool:
        """Whether a module may hold something that it would not read today, or its work is undone."""
        pages = (*self._loaded.values(), *self._run.values())
        pairs = [pair for page in pages for pair in page.values.items() if pair[0].kind != "source"]
        pairs += [(Input("source", file), value) for file, value in self._sources.items()]
        return any(page.acted for page in pages) or any(present_value(each) != value for each, value in pairs)

    def files_of(self, trainer: object) -> Iterable[str]:
        """The user's source files that it reaches."""
        return self._code_of(trainer).texts

    def _code_of(self, trainer: object) -> _Code:
        if trainer in self._code:
            return self._code[trainer]
        modules = () if is_self_contained(trainer) else tuple(users_modules_of(trainer))
        if (places := tuple(map(Finder().place, modules))) not in self._code:
            own = frozenset(each.partition(".")[0] for each in modules[:1])
            sources = {
                name: (str(file), content.decode("utf-8", "replace"))
                for name, (file, content) in sorted(closure(modules, engine=False)[0].items())
                if side_of(str(file)) == "user" or name.partition(".")[0] in own
            }
            packages = frozenset(name.partition(".")[0] for name in sources)
            self._code[places] = _Code(own, dict(sources.values()), packages)
        return self._code.setdefault(trainer, self._code[places])

    def reads(self, trainer: object) -> Reads:
        """Of the run that has just been made, or of the code that a whole suite holds."""
        code = self._code_of(trainer)
        if not code.texts:
            return Reads()
        if (key := (*code.texts, len(sys.modules), Path.cwd())) not in self._reads:
            self._reads[key] = self._gathered(code)
        return self._reads[key]

    def _imported(self, code: _Code) -> dict[str, str]:
        """The text of its files, and of those that they were seen to import as the suite was loaded."""
        texts, waiting = dict(code.texts), list(code.texts)
        while waiting:
            for each in self._loaded.get(waiting.pop(), _Page()).values:
                if each.kind == "source" and each.name not in texts:
                    texts[each.name] = _text(each.name)
                    waiting.append(each.name)
        by_name = any(map(_IMPORTS_BY_NAME.search, texts.values()))
        # A function that extends the path can import what the search of its text did not find.
        if by_name or any("sys.path" in text for text in texts.values()):
            others = {file: _text(file) for file in sorted(_users_modules()) if file not in texts}
            texts |= {file: text for file, text in others.items() if by_name or not _OF_CLAIMS.search(text)}
        return texts

    def _as_imported(self, file: str) -> str:
        if file in self._sources:
            return self._sources[file]
        return _CHANGED if was_edited(Path(file)) else present_value(Input("source", file))

    def _noted(self, code: _Code, imported: Container[str]) -> _Page:
        """What was read as the suite was loaded, and by the runs that share a file with `code`."""
        whole, shared = _Page(), [self._run[file] for file in code.texts if file in self._run]
        for page, loaded in [*zip(self._loaded.values(), repeat(True)), *zip(shared, repeat(False))]:
            whole.unseen = whole.unseen or page.unseen
            for each, value in page.values.items():
                # The source that the key covers is left out, and so is that of the claims.
                left_out = each.name in code.texts or (loaded and each.name not in imported)
                if each.kind != "source" or not left_out:
                    whole.add(each, value)
        return whole

    def _gathered(self, code: _Code) -> Reads:
        texts = self._imported(code)
        read = (whole := self._noted(code, texts)).values
        folders = ((folder_of(name), name) for name in sorted(code.packages | self._packages))
        homes = {folder: name for folder, name in folders if folder}
        named = [each.name for each in read if each.kind in OF_VARIABLES]
        values = list(filter(None, map(variables.value_of, named)))
        opened = [each.name for each, value in read.items() if each.kind == "content" and value != ABSENT]
        seen = [*texts.values(), *map(_text, opened)]
        for file in (each for each in texts if each not in code.texts):
            read.setdefault(Input("source", file), self._as_imported(file))
        if native.uses_a_native_reader(texts.values()):
            for each in native.named_in(seen, values, homes):
                read.setdefault(each, present_value(each))
        beside = (file for file in _users_modules() if any(map(Path(file).is_relative_to, homes)))
        spelled = spelled_in([*seen, *values, *map(_text, beside)])
        anchors = Anchors(homes, Path.cwd(), self._from_working_folder, spelled)
        readings = tuple((one, value) for each, value in read.items() for one in anchors.readings(each))
        changed = (Path(each.name).name for each, value in read.items() if value == _CHANGED)
        unseen = whole.unseen or next((f"{name} changed while runs were reading it" for name in changed), "")
        return Reads(readings, loaded_libraries(), unseen)


ledger = Ledger()
