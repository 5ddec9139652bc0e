"""The environment as a command found it, and as loading its suite left it."""

import os
import re
from collections.abc import Mapping

from theorycheck.runs.store.reads.hooks import variable

ALL = "*"
"""In place of a name, for code that goes through every variable."""

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
"""What a worker has, whatever the command was given."""

OF_THE_SESSION = re.compile(
    r"_|(OLD)?PWD|SHLVL|SHELL|PATH|HOME|USER(NAME|PROFILE)?|L(OG)?NAME|HOSTNAME|TMP(DIR)?|TEMP|CI|DISPLAY"
    r"|(COLOR)?TERM\w*|COLUMNS|LINES|(NO|FORCE)_COLOR|LANG(UAGE)?|VIRTUAL_ENV\w*|CUDA_VISIBLE_DEVICES"
    r"|(LC|XDG|SSH|LD|TMUX|SLURM|DASK|THEORYCHECK)(_\w+)?|_?PYTHON\w+"
    r"|__CF\w+|XPC_\w+|ITERM_\w+|SECURITYSESSIONID|WT_\w+|SESSIONNAME|PROMPT|_OLD_VIRTUAL_\w+"
)
"""They say who runs a command and where. They count only when a user's own code asks for one by name."""


def _assign(name: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value


class Changes(dict[str, tuple[str | None, str | None]]):
    """Variables that code has set, with the old and the new value. One set again elsewhere does not count."""

    def note(self, name: str, value: str | None) -> None:
        self[name] = self.before(name, variable(name)), value

    def before(self, name: str, now: str | None) -> str | None:
        old, new = self.get(name, (now, now))
        return old if new == now else now

    def undo(self) -> None:
        for name in self:
            _assign(name, self.before(name, variable(name)))
        self.clear()


by_the_suite = Changes()
by_imports = Changes()
"""Of libraries, and of modules that a run imports. A process that trains nothing never makes them."""
by_the_run = Changes()


def value_of(name: str, *, initial: bool = False) -> str | None:
    """As the suite left it, or before the suite was loaded."""
    value = by_imports.before(name, by_the_run.before(name, variable(name)))
    return by_the_suite.before(name, value) if initial else value


def environment(*, initial: bool = False) -> dict[str, str]:
    names = {*os.environ, *by_the_suite, *by_imports, *by_the_run}
    values = ((name, value_of(name, initial=initial)) for name in sorted(names))
    return {name: value for name, value in values if value is not None}


def become(wanted: Mapping[str, str]) -> None:
    now = environment(initial=True)
    for name in now.keys() | wanted.keys():
        if now.get(name) != wanted.get(name):
            _assign(name, wanted.get(name))
            by_imports.pop(name, None)
