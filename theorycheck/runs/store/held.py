"""What a function or a suite holds beyond its source: bound arguments, closures, fields and globals."""

import inspect
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field, fields, is_dataclass
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import sympy

from theorycheck.digests import digest
from theorycheck.runs.store.identity import code_identity, identity, users_modules_of
from theorycheck.runs.store.sources import ENGINE, standard

_DATA = (
    int | float | complex | str | bytes | list | tuple | Mapping | Set | Namespace | SimpleNamespace | partial
)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        yield from _names(inner) if isinstance(inner, CodeType) else ()


@dataclass
class _Holdings:
    own: set[str]
    """The packages that are the user's wherever they lie, so that a wheel has the runs of its checkout."""
    unknown: str | None
    _found: dict[int, tuple[object, str]] = field(default_factory=dict)
    """By id. The value is kept, so that no other takes that id."""

    def hash(self, value: object, depth: int = 0) -> str:
        if id(value) not in self._found:
            self._found[id(value)] = value, f"the one around it at level {depth}"
            if (parts := self._parts(value)) is None:
                text = identity(value, self.unknown)
            else:
                inner = [self.hash(each, depth + 1) for each in parts]
                text = digest(type(value).__name__, *(sorted(inner) if isinstance(value, Set) else inner))
            self._found[id(value)] = value, text
        return self._found[id(value)][1]

    def _is_the_users(self, module: object) -> bool:
        package = str(module).partition(".")[0]
        file = getattr(sys.modules.get(str(module)), "__file__", None) or ""
        return package in self.own or not (package == ENGINE or standard(package) or "-packages" in file)

    def _can_be_set_elsewhere(self, value: object) -> bool:
        """Of a global. A library's objects, such as a logger, are left to the source that makes them."""
        if isinstance(value, _DATA) or hasattr(type(value), "tolist") or hasattr(type(value), "state_dict"):
            return True
        definition = value if isinstance(value, type | FunctionType) else type(value)
        return self._is_the_users(definition.__module__)

    def _undecorated(self, value: object) -> object:
        """The function inside a library's object, such as `functools.cache` makes."""
        if isinstance(value, FunctionType | ModuleType | type) or self._can_be_set_elsewhere(value):
            return value
        return inspect.getattr_static(value, "__wrapped__", value)

    def _globals(
        self, scope: Mapping[str, Any], names: Set[str], within: str = ""
    ) -> Iterator[tuple[str, Any]]:
        """Those that are named, and as in `config.rate`, those of the user's other modules."""
        for name in sorted(names & scope.keys()):
            if not isinstance(value := self._undecorated(scope[name]), ModuleType):
                yield from [(within + name, value)] if self._can_be_set_elsewhere(value) else ()
            elif self._is_the_users(value.__name__):
                attributes = {each for each in names - {name} if not each.startswith("__")}
                yield from self._globals(vars(value), attributes, f"{within}{name}.")

    def _of_function(self, function: FunctionType) -> list[object]:
        scope = function.__globals__
        names = set(_names(function.__code__) if self._is_the_users(scope.get("__name__", "")) else ())
        cells, named = inspect.getclosurevars(function).nonlocals, dict(self._globals(scope, names))
        return [code_identity(function), cells, function.__defaults__, function.__kwdefaults__, named]

    def _of_class(self, kind: type) -> list[object]:
        own = (vars(each).items() for each in kind.__mro__ if self._is_the_users(each.__module__))
        members = [(name, getattr(value, "__func__", value)) for items in own for name, value in items]
        kept = [(name, value) for name, value in members if name == "__call__" or not name.startswith("__")]
        return [kind.__module__, kind.__qualname__, [x for x in kept if self._can_be_set_elsewhere(x[1])]]

    def _parts(self, value: Any) -> list[Any] | None:
        """None for what its text or its numbers tell in full."""
        match value:
            case FunctionType():
                return self._of_function(value)
            case MethodType():
                return [value.__func__, value.__self__]
            case partial():
                return [value.func, value.args, value.keywords]
            case type():
                return self._of_class(value)
            case ModuleType():
                return [value.__name__]
            case Mapping():
                return [part for pair in value.items() for part in pair]
            case list() | tuple() | Set():
                return list(value)
            case sympy.Basic():
                # All that a worker is sent of a formula. Its text leaves out what its symbols assume.
                return [type(value), value.__reduce_ex__(4)[1:]]
        if is_dataclass(value) and type(value).__module__.startswith(f"{ENGINE}."):
            # Whatever else it has is cached, and so depends on what it has been asked.
            return [type(value), *(getattr(value, each.name) for each in fields(value))]
        if hasattr(type(value), "tolist") or not getattr(value, "__dict__", None):
            stateless = type(value).__repr__ is object.__repr__ and hasattr(value, "__dict__")
            return [type(value)] if stateless else None
        return [type(value), vars(value)]


def held_by(value: object, *, unknown: str | None = None) -> str:
    """A hash that is the same in every process.

    A part that cannot be told from others of its kind counts as `unknown`, by default a new text each time.
    """
    return _Holdings({each.partition(".")[0] for each in users_modules_of(value)[:1]}, unknown).hash(value)
