"""From a function that emits code to a compiled one, which numba keeps on disk."""

import contextlib
import hashlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.dispatcher import Dispatcher
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from theorycheck.runs.store.fingerprint import code_fingerprint

from .codegen import Pointer, Register, builder

# By name, because numba's key for a cached function holds its closure, pickled.
_writers: dict[str, Callable[..., None]] = {}


def _opened(context: BaseContext, kind: types.Type, code: ir.Value) -> Any:
    """An argument from numba, in the terms of `codegen`."""
    if isinstance(kind, types.BaseTuple):
        pairs = zip(kind.types, cgutils.unpack_tuple(builder.get(), code), strict=True)
        members = [_opened(context, *pair) for pair in pairs]
        named = isinstance(kind, types.BaseNamedTuple)
        return SimpleNamespace(**dict(zip(kind.fields, members, strict=True))) if named else members
    if not isinstance(kind, types.Array):
        return Register(code)
    if kind.layout != "C":
        raise TypeError("a kernel's arrays must be contiguous")
    array = context.make_array(kind)(context, builder.get(), code)
    return Pointer(array.data, Register(array.nitems))


@intrinsic(prefer_literal=True)
def _emit(_: object, name: types.StringLiteral, arguments: types.BaseTuple) -> tuple[object, object]:
    def emit(context: BaseContext, emitter: ir.IRBuilder, _: object, codes: list[ir.Value]) -> None:
        builder.set(emitter)
        _writers[name.literal_value](*_opened(context, arguments, codes[1]))

    return types.void(name, arguments), emit


def _field_names(argument: object) -> list[object]:
    """Numba knows a named tuple by its class and types, and would not notice that two fields were swapped."""
    if not isinstance(argument, tuple):
        return []
    return [*getattr(argument, "_fields", ()), *map(_field_names, argument)]


def _dispatcher(
    write: Callable[..., None], constants: tuple[Hashable, ...], fields: list[object]
) -> Dispatcher:
    # Numba names cache files after the function and watches this file only. With a name for each variant,
    # edits to the others are noticed, and processes that compile different variants cannot swap files.
    sources = code_fingerprint(write.__module__, __name__)
    processor = cpu_target.target_context.codegen().magic_tuple()
    variant = repr((write.__module__, write.__qualname__, constants, fields, processor, sources.digest))
    name = f"kernel_{hashlib.sha256(variant.encode()).hexdigest()[:16]}"
    _writers[name] = partial(write, *constants)

    def kernel(arguments: tuple[object, ...]) -> None:
        _emit(name, arguments)

    kernel.__qualname__ = name
    dispatcher = njit(kernel, _nrt=False, no_cfunc_wrapper=True)
    # After an edit, the code in memory may not be what was hashed.
    if not sources.edited():
        with contextlib.suppress(RuntimeError):  # No folder can be written to: compile in each process.
            dispatcher.enable_caching()
    return dispatcher


@dataclass
class Kernel:
    """A function of the arguments whose code `write(*constants, *arguments)` emits.

    `write` is a module's function, and each constant is known by its `repr`. It gets a `Register` for a
    number, a `Pointer` for an array, and a namespace of those for a named tuple.
    """

    write: Callable[..., None]
    constants: tuple[Hashable, ...]
    dispatcher: Dispatcher | None = None

    def __call__(self, *arguments: object) -> None:
        if self.dispatcher is None:
            self.dispatcher = _dispatcher(self.write, self.constants, _field_names(arguments))
        self.dispatcher(arguments)


@cache
def compiled(write: Callable[..., None], *constants: Hashable) -> Kernel:
    return Kernel(write, constants)
