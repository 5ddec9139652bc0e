"""Sending formulas to another process, unchanged and once."""

import pickle
from functools import cached_property, lru_cache
from typing import Any, Generic, TypeVar

import cloudpickle
import sympy

T = TypeVar("T")


class Parcel(Generic[T]):
    """However many tasks carry it, it is pickled once, and unpickled once by each worker."""

    def __init__(self, content: T) -> None:
        self.content = content

    @cached_property
    def packed(self) -> bytes:
        packed: bytes = cloudpickle.dumps(self.content)
        return packed

    def __reduce__(self) -> tuple[Any, ...]:
        return unpacked, (self.packed,)


@lru_cache(maxsize=2048)
def unpacked(packed: bytes) -> Parcel[Any]:
    # Sympy unpickles by calling constructors, which would simplify what a claim left as printed.
    with sympy.evaluate(False):
        return Parcel(pickle.loads(packed))
