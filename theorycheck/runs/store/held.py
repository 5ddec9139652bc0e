"""What a function holds beyond its source: bound arguments, closures, its object and its globals."""

import inspect
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping, Set
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from theorycheck.runs.store.fingerprint import digest
from theorycheck.runs.store.identity import code_identity, identity
from theorycheck.runs.store.sources import standard

_DATA = (
    bool,
    int,
    float,
    complex,
    str,
    bytes,
    list,
    tuple,
    Mapping,
    Set,
    Namespace,
    SimpleNamespace,
    partial,
)


def _is_the_users(module: str) -> bool:
    package = module.partition(".")[0]
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return not (package == "theorycheck" or standard(package) or "-packages" in file)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        yield from _names(inner) if isinstance(inner, CodeType) else ()


def _can_be_set_elsewhere(value: object) -> bool:
    """Of a global. A library's objects, such as a logger, are left to the source that makes them."""
    if isinstance(value, _DATA) or hasattr(type(value), "tolist") or hasattr(type(value), "state_dict"):
        return True
    return _is_the_users((value if isinstance(value, type | FunctionType) else type(value)).__module__)


def _undecorated(value: Any) -> Any:
    """The function inside a library's object, such as `functools.cache` makes."""
    if isinstance(value, FunctionType | ModuleType | type) or _can_be_set_elsewhere(value):
        return value
    return inspect.getattr_static(value, "__wrapped__", value)


def _reached(scope: Mapping[str, Any], names: Set[str], within: str = "") -> Iterator[tuple[str, Any]]:
    """The globals that are named, and as in `config.rate`, those of the user's other modules."""
    for name in sorted(names & scope.keys()):
        if not isinstance(value := _undecorated(scope[name]), ModuleType):
            yield from [(within + name, value)] if _can_be_set_elsewhere(value) else ()
        elif _is_the_users(value.__name__):
            attributes = {each for each in names - {name} if not each.startswith("__")}
            yield from _reached(vars(value), attributes, f"{within}{name}.")


def _of_function(function: FunctionType) -> list[Any]:
    scope = function.__globals__
    read = dict(_reached(scope, set(_names(function.__code__))))
    cells = inspect.getclosurevars(function).nonlocals
    own = read if _is_the_users(scope.get("__name__", "")) else {}
    return [code_identity(function), cells, function.__defaults__, function.__kwdefaults__, own]


def _of_class(kind: type) -> list[Any]:
    own = (vars(each).items() for each in kind.__mro__ if _is_the_users(each.__module__))
    members = [(name, getattr(value, "__func__", value)) for items in own for name, value in items]
    kept = [(name, value) for name, value in members if name == "__call__" or not name.startswith("__")]
    return [kind.__module__, kind.__qualname__, [pair for pair in kept if _can_be_set_elsewhere(pair[1])]]


def _parts(value: Any) -> list[Any] | None:
    """None for what its text or its numbers tell in full."""
    match value:
        case FunctionType():
            return _of_function(value)
        case MethodType():
            return [value.__func__, value.__self__]
        case partial():
            return [value.func, value.args, value.keywords]
        case type():
            return _of_class(value)
        case ModuleType():
            return [value.__name__]
        case Mapping():
            return [part for pair in value.items() for part in pair]
        case list() | tuple() | Set():
            return list(value)
    if hasattr(type(value), "tolist") or not getattr(value, "__dict__", None):
        return (
            [type(value)] if type(value).__repr__ is object.__repr__ and hasattr(value, "__dict__") else None
        )
    return [type(value), vars(value)]


def held_by(value: Any, around: tuple[int, ...] = (), *, unknown: str | None = None) -> str:
    """A hash that is the same in every process.

    A part that cannot be told from others of its kind counts as `unknown`, by default a new text each time.
    """
    if id(value) in around:
        return f"the one {around[::-1].index(id(value))} levels up"
    if (parts := _parts(value)) is None:
        return identity(value, unknown)
    inner = [held_by(each, (*around, id(value)), unknown=unknown) for each in parts]
    return digest(type(value).__name__, *(sorted(inner) if isinstance(value, Set) else inner))
