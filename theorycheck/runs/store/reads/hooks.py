"""Hearing of everything that this process reads.

Python audits opening, listing and starting, but neither `stat`, `getcwd` nor `os.environ`, so those are
wrapped. The wrappers stay for good, since a module may keep one, and only pass calls on while nobody listens.
"""

import os
import sys
from collections.abc import Callable, Iterator
from functools import cache, wraps
from types import FrameType
from typing import Any

Listener = Callable[[str, tuple[Any, ...], FrameType], None]

listeners: list[Listener] = []
"""The last is told of each event, before it happens."""

STARTS = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.fork", "os.forkpty")
_OF_PATHS = ("open", "os.listdir", "os.scandir", "os.chdir", "os.mkdir", "os.rename", "os.link")
_AUDITED = {*STARTS, *_OF_PATHS, "import", "sqlite3.connect", "ctypes.dlopen", "socket.connect"}


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if listeners and event in _AUDITED and (frame := sys._getframe().f_back):
        listeners[-1](event, arguments, frame)


def _wrap(owner: Any, name: str, event: str) -> None:
    function = getattr(owner, name)

    @wraps(function)
    def heard(*arguments: Any, **options: Any) -> Any:
        if listeners and options.get("dir_fd") is None and (frame := sys._getframe().f_back):
            listeners[-1](event, arguments or (options.get("path"),), frame)
        return function(*arguments, **options)

    heard.__module__ = owner.__name__  # Pickle looks for it there.
    setattr(owner, name, heard)
    for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks, os.supports_effective_ids):
        if function in able:
            able.add(heard)


def _tell(event: str, *arguments: Any) -> None:
    if listeners:
        listeners[-1](event, arguments, sys._getframe(2))


class _HeardEnvironment(os._Environ):
    def __getitem__(self, name: Any) -> Any:
        _tell("getenv", name)
        return super().__getitem__(name)

    def __iter__(self) -> Iterator[Any]:
        _tell("environ")
        return super().__iter__()

    def __setitem__(self, name: Any, value: Any) -> None:
        _tell("setenv", name, value)
        super().__setitem__(name, value)

    def __delitem__(self, name: Any) -> None:
        _tell("setenv", name, None)
        super().__delitem__(name)


def variable(name: str) -> str | None:
    """As `os.getenv`, but unheard."""
    try:
        return os._Environ.__getitem__(os.environ, name)
    except KeyError:
        return None


@cache
def install() -> None:
    sys.addaudithook(_audit)
    for name in ("stat", "lstat", "access"):
        _wrap(os, name, "stat")
    if os.name == "nt":  # There these do not call `os.stat`.
        for name in ("exists", "lexists", "isfile", "isdir"):
            _wrap(os.path, name, "exists")
    _wrap(os, "readlink", "readlink")
    _wrap(os, "getcwd", "getcwd")
    for environment in (os.environ, getattr(os, "environb", os.environ)):
        environment.__class__ = _HeardEnvironment
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=listeners.clear)
