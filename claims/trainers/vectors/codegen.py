"""Python that writes vector code: running a function on `Register`s emits the instructions that it performs.

A `for` over `loop` and a `with when` become a loop and a branch. Any other Python is unrolled, so a list of
them is a block of registers. numba takes several times longer to compile the same code from its source.
The code is generic LLVM, nothing is reassociated, and no index is checked.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partialmethod, reduce
from typing import Literal

from llvmlite import ir
from numba.core import cgutils

from .lanes import LANES

FLOAT, INTEGER, _SMALL = ir.DoubleType(), ir.IntType(64), ir.IntType(32)
FLOATS, INTEGERS = ir.VectorType(FLOAT, LANES), ir.VectorType(INTEGER, LANES)
builder: ContextVar[ir.IRBuilder] = ContextVar("builder")


@dataclass(frozen=True)
class Register:
    """A float64, an int64, a truth value or a vector of them. A scalar beside a vector fills every lane."""

    code: ir.Value

    def _arithmetic(self, name: str, other: "Operand") -> "Register":
        a, b = _alike(self, other)
        return Register(getattr(builder.get(), f"f{name}" if a.type in (FLOAT, FLOATS) else name)(a, b))

    def compare(self, relation: str, other: "Operand") -> "Register":
        a, b = _alike(self, other)
        if a.type not in (FLOAT, FLOATS):
            return Register(builder.get().icmp_signed(relation, a, b))
        # As in Python, NaN differs from everything.
        emit = builder.get().fcmp_unordered if relation == "!=" else builder.get().fcmp_ordered
        return Register(emit(relation, a, b))

    __add__ = __radd__ = partialmethod(_arithmetic, "add")
    __mul__ = __rmul__ = partialmethod(_arithmetic, "mul")
    __sub__ = partialmethod(_arithmetic, "sub")
    __truediv__ = partialmethod(_arithmetic, "div")
    __floordiv__ = partialmethod(_arithmetic, "udiv")
    __and__ = partialmethod(_arithmetic, "and_")
    __or__ = partialmethod(_arithmetic, "or_")
    __lshift__ = partialmethod(_arithmetic, "shl")
    __lt__ = partialmethod(compare, "<")
    __gt__ = partialmethod(compare, ">")

    def __rtruediv__(self, other: float) -> "Register":
        return Register(code_of(other)) / self

    def __neg__(self) -> "Register":
        return Register(builder.get().fneg(self.code))

    def __abs__(self) -> "Register":
        return Register(_call(f"llvm.fabs.v{LANES}f64", FLOATS, self.code))

    def __bool__(self) -> bool:
        raise TypeError("this value is known only when the code runs: use `when` or `where`")

    def bits_as(self, kind: ir.Type) -> "Register":
        return Register(builder.get().bitcast(self.code, kind))


Operand = Register | int | float


def code_of(operand: Operand) -> ir.Value:
    if isinstance(operand, Register):
        return operand.code
    return INTEGER(operand) if isinstance(operand, int) else FLOAT(operand)


def _alike(*operands: Operand) -> list[ir.Value]:
    wide = any(isinstance(code_of(operand).type, ir.VectorType) for operand in operands)
    return [code_of(splat(operand) if wide else operand) for operand in operands]


def _call(name: str, result: ir.Type, *arguments: ir.Value) -> ir.Value:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.get().call(cgutils.get_or_insert_function(builder.get().module, kind, name), arguments)


def _shuffle(a: Register, b: Register, lanes: Sequence[int]) -> Register:
    return Register(builder.get().shuffle_vector(a.code, b.code, ir.VectorType(_SMALL, LANES)(list(lanes))))


def splat(operand: Operand) -> Register:
    code = code_of(operand)
    if isinstance(code.type, ir.VectorType):
        return Register(code)
    kind = ir.VectorType(code.type, LANES)
    if isinstance(code, ir.Constant):
        return Register(kind([code] * LANES))
    first = Register(builder.get().insert_element(kind(None), code, _SMALL(0)))
    return _shuffle(first, first, [0] * LANES)


def fma(a: Operand, b: Operand, c: Operand) -> Register:
    """a b + c on vectors, rounded once where the processor can."""
    return Register(_call(f"llvm.fmuladd.v{LANES}f64", FLOATS, *(splat(x).code for x in (a, b, c))))


def scalar(function: Literal["exp", "sqrt"], x: Register) -> Register:
    """As the C library computes it."""
    return Register(_call(f"llvm.{function}.f64", FLOAT, x.code))


def where(condition: Register, a: Operand, b: Operand) -> Register:
    return Register(builder.get().select(*_alike(condition, a, b)))


def maximum(a: Register, b: Operand) -> Register:
    return where(a > b, a, b)


def minimum(a: Register, b: Operand) -> Register:
    return where(a < b, a, b)


def as_float(whole: Register) -> Register:
    return Register(builder.get().sitofp(whole.code, FLOAT))


def lowest_bit(mask: Register) -> Register:
    """The position of the lowest 1 of an integer that is not 0."""
    return Register(builder.get().cttz(mask.code, cgutils.true_bit))


def across_lanes(combine: Callable[[Register, Register], Register], vector: Register) -> Register:
    half = LANES // 2
    while half:
        vector = combine(vector, _shuffle(vector, vector, [k ^ half for k in range(LANES)]))
        half //= 2
    return Register(builder.get().extract_element(vector.code, _SMALL(0)))


def transposed(rows: Sequence[Register]) -> list[Register]:
    """Of LANES vectors. Each round swaps one bit of the row's index with that bit of the lane's."""
    rows, bit = list(rows), 1
    while bit < LANES:
        low = [k - bit + LANES if k & bit else k for k in range(LANES)]
        high = [k + bit for k in low]
        rows = [_shuffle(rows[k & ~bit], rows[k | bit], high if k & bit else low) for k in range(LANES)]
        bit *= 2
    return rows


@dataclass(frozen=True)
class Pointer:
    """A flat array from some position on. `+` moves that position, and a vector fills LANES cells."""

    code: ir.Value
    _size: Register | None = None

    @property
    def size(self) -> Register:
        if self._size is None:
            raise TypeError("only a whole array has a size, and this position was moved")
        return self._size

    def lanes(self) -> Iterator[Register]:
        """A loop over the index of each vector of a whole array."""
        return loop(0, self.size, LANES)

    def __add__(self, offset: Register | int) -> "Pointer":
        return Pointer(builder.get().gep(self.code, [code_of(offset)]))

    def __getitem__(self, index: Register | int) -> Register:
        return Register(builder.get().load((self + index).code))

    def __setitem__(self, index: Register | int, value: Operand) -> None:
        builder.get().store(code_of(value), (self + index)._as(code_of(value).type), align=8)

    def _as(self, kind: ir.Type) -> ir.Value:
        return builder.get().bitcast(self.code, kind.as_pointer())

    def in_a_register(self) -> "Pointer":
        """Hides how the address was found. On Intel, an FMA that reads at base + index costs two slots."""
        kind = ir.FunctionType(self.code.type, [self.code.type])
        return Pointer(builder.get().asm(kind, "", "=r,0", [self.code], side_effect=False))

    def vector(self, index: Register | int) -> Register:
        return Register(builder.get().load((self + index)._as(FLOATS), align=8))

    def drain(self, index: Register | int) -> Register:
        """The vector there, which is then set to 0."""
        vector, self[index] = self.vector(index), splat(0.0)
        return vector

    def vectors(self, count: int) -> list[Register]:
        return [self.vector(k * LANES) for k in range(count)]

    def write(self, vectors: Sequence[Register]) -> None:
        for k, vector in enumerate(vectors):
            self[k * LANES] = vector

    def copy_from(self, source: "Pointer", count: Register) -> None:
        cgutils.raw_memcpy(builder.get(), self.code, source.code, count.code, 8)

    def prefetch(self, count: int, level: int = 1) -> None:
        """Ask for `count` cells in the cache of that level. They may lie past the array's end."""
        for index in range(0, count, 8):
            line = (self + index)._as(ir.IntType(8))
            _call("llvm.prefetch.p0", ir.VoidType(), line, _SMALL(0), _SMALL(4 - level), _SMALL(1))


def totals(
    combine: Callable[[Register, Register], Register], partial: Pointer, stride: int = LANES
) -> Register:
    """Lane k of the result combines the lanes of the vector at `partial + k * stride`, which is set to 0."""
    return reduce(combine, transposed([partial.drain(k * stride) for k in range(LANES)]))


class Slot:
    """A value that loops and branches may change. It ends up in a register."""

    def __init__(self, first: Operand) -> None:
        self._slot = cgutils.alloca_once(builder.get(), code_of(first).type)
        self.set(first)

    @property
    def value(self) -> Register:
        return Register(builder.get().load(self._slot))

    def set(self, value: Operand) -> None:
        builder.get().store(code_of(value), self._slot)


@contextmanager
def when(condition: Register) -> Iterator[None]:
    with builder.get().if_then(condition.code):
        yield


def as_long_as(variable: Slot, relation: str, bound: Operand, copies: int = 1) -> Iterator[int]:
    """A loop with that many copies of its body, and the test before each."""
    emit = builder.get()
    start, after = emit.append_basic_block(), emit.append_basic_block()
    emit.branch(start)
    emit.position_at_end(start)
    for copy in range(copies):
        body = emit.append_basic_block()
        emit.cbranch(variable.value.compare(relation, bound).code, body, after)
        emit.position_at_end(body)
        yield copy
    # What is worth unrolling is unrolled in Python. LLVM's own copies would only lengthen the compilation.
    hints = ir.MDValue(emit.module, [], name=str(len(emit.module.metadata)))
    hints.operands = hints, emit.module.add_metadata(["llvm.loop.disable_nonforced"])
    emit.branch(start).set_metadata("llvm.loop", hints)
    emit.position_at_end(after)


def loop(first: Register | int, stop: Register | int, step: Register | int = 1) -> Iterator[Register]:
    index = Slot(first)
    for _ in as_long_as(index, "<", stop):
        yield index.value
        index.set(index.value + step)


def cases(count: Register, most: int) -> Iterator[int]:
    """A copy of the body for each `count` from 1 to `most`, in which it is a Python number."""
    for known in range(1, most + 1):
        with when(count.compare("==", known)):
            yield known
