"""Text that stands for a trainer's fields, the same in every process, Python version and folder."""

import dataclasses
import hashlib
import linecache
import marshal
import re
import uuid
from collections.abc import Iterator, Mapping, Set
from functools import partial
from types import FunctionType, MethodType

from theorycheck.runs.store.sources import ENGINE, standard

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+>")
_ABRIDGED = re.compile(r"[{\[]")
_DEFINITION = re.compile(r"\b(?:lambda|def)\b")


def _parts(value: object) -> list[object] | None:
    if isinstance(value, FunctionType):
        cells = [cell.cell_contents for cell in value.__closure__ or () if cell.cell_contents is not value]
        return [*cells, value.__defaults__, value.__kwdefaults__]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return [getattr(value, each.name) for each in dataclasses.fields(value)]
    if isinstance(value, Mapping):
        return list(value.items())
    return list(value) if isinstance(value, list | tuple | Set) else None


def reached(value: object) -> list[object]:
    """It and all that is in it, by way of fields, closures and containers, each once."""
    found: dict[int, object] = {}
    waiting = [value]
    while waiting:
        if id(each := waiting.pop()) not in found:
            found[id(each)] = each
            waiting += reversed(_parts(each) or ())
    return list(found.values())


def modules_of(value: object) -> Iterator[str]:
    """Those that define the classes and functions in `value`."""
    for each in reached(value):
        if callable(each) and isinstance(getattr(each, "__module__", None), str):
            yield each.__module__
        if isinstance(each, FunctionType):
            # A decorator's wrapper takes the `__module__` of what it wraps.
            yield each.__globals__.get("__name__", "builtins")
        if dataclasses.is_dataclass(each):
            yield from (kind.__module__ for kind in type(each).__mro__[:-1])


def users_modules_of(value: object) -> list[str]:
    """Less Python's and the engine's. The package of the first is the user's own, even if it is installed."""
    packages = {each: each.partition(".")[0] for each in modules_of(value)}
    return [each for each, package in packages.items() if package != ENGINE and not standard(package)]


def code_identity(function: FunctionType) -> str:
    """Its place in a module whose source is hashed, if that singles it out.

    Bytecode always does, but it holds the file's path and differs between versions of Python.
    """
    code, scope = function.__code__, function.__globals__
    line = linecache.getline(code.co_filename, code.co_firstlineno)
    if scope.get("__file__") == code.co_filename and line and len(_DEFINITION.findall(line)) <= 1:
        return f"{scope.get('__name__')}:{code.co_firstlineno}"
    return hashlib.sha256(marshal.dumps(code, 2)).hexdigest()


def identity(value: object, unknown: str | None = None) -> str:
    """`repr`, but without memory addresses, and with sets in order."""
    # An array's repr leaves out most of it.
    if hasattr(value, "dtype") and hasattr(value, "tolist") and not isinstance(value, type):
        return hashlib.sha256(repr((value.dtype, value.tolist())).encode()).hexdigest()
    written, parts = repr(value), _parts(value)
    addressed = _ADDRESS.search(written)
    if parts is None:
        # Nothing tells two such objects apart, so their runs are never reused.
        return (uuid.uuid4().hex if unknown is None else unknown) if addressed else written
    if not addressed and not _ABRIDGED.search(written):
        return written
    name = code_identity(value) if isinstance(value, FunctionType) else type(value).__qualname__
    inner = (identity(part, unknown) for part in parts)
    return f"{name}({', '.join(sorted(inner) if isinstance(value, Set) else inner)})"
