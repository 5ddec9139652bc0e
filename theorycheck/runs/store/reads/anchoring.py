"""Which files an absolute path may mean once the suite is moved, or the command is started elsewhere.

A path does not say whether it was written out or built from `__file__` or the working folder. Where that
cannot be told, every reading of it must find what the run found.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from pathlib import Path

from theorycheck.runs.store.reads.inputs import WORKING_FOLDER, Input

_ABSOLUTE = re.compile(r"""(?<![\w./~}])(?:/|[A-Za-z]:[/\\])[^\s"'`,:;{}()*?]+""")


def spelled_in(texts: Iterable[str]) -> frozenset[str]:
    """Whatever may be the start of an absolute path."""
    return frozenset(os.path.normpath(found) for text in texts for found in _ABSOLUTE.findall(text))


def _begins(path: Path, start: str) -> bool:
    """`start` may stop inside a name, as in f"/data/run{seed}", but a lone "/t" is only noise."""
    return path.is_relative_to(start) or (len(Path(start).parts) > 2 and str(path).startswith(start))


def _relative(path: Path, start: Path) -> str:
    return Path(os.path.relpath(path, start)).as_posix()


@dataclass(frozen=True)
class Anchors:
    homes: Mapping[Path, str]
    """The folders of the user's code, each with a module by which it is found."""
    working: Path
    from_working_folder: Set[str]
    spelled: Set[str]
    """The absolute paths in the code, variables and small files that the run could see."""

    def _may_reach(self, start: Path, path: Path, spelled: int) -> bool:
        """By way of `..`. Nobody climbs to the root, or to a path that is written out past the fork."""
        shared = next((each for each in (start, *start.parents) if path.is_relative_to(each)), None)
        return shared is not None and shared != shared.parent and spelled <= len(str(shared))

    def readings(self, each: Input) -> Iterator[Input]:
        path = Path(os.path.normpath(each.name))
        if each.anchor or not path.is_absolute():
            yield each
            return
        spelled = max((len(start) for start in self.spelled if _begins(path, start)), default=0)
        inside = [home for home in self.homes if path.is_relative_to(home)]
        if spelled or not inside:
            yield each
        for home in inside or (home for home in self.homes if self._may_reach(home, path, spelled)):
            yield Input(each.kind, _relative(path, home), self.homes[home])
        climbed = str(self.working) in self.from_working_folder and not inside
        if any(map(path.is_relative_to, self.from_working_folder)) or (
            climbed and self._may_reach(self.working, path, spelled)
        ):
            yield Input(each.kind, _relative(path, self.working), WORKING_FOLDER)
