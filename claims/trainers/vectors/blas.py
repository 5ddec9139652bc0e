"""Calling BLAS from a kernel. Its address is an argument, so that the kernel can be kept on disk."""

from dataclasses import dataclass

from llvmlite import ir
from numba.core import cgutils
from numba.extending import get_cython_function_address

from .codegen import FLOAT, Pointer, Register, builder, code_of


def dgemm_address() -> int:
    return get_cython_function_address("scipy.linalg.cython_blas", "dgemm")


@dataclass(frozen=True)
class BlasMatrix:
    cells: Pointer
    rows: Register | int
    columns: Register | int
    stride: Register | int  # from one row to the next, as they are stored
    transposed: bool = False

    def transpose(self) -> "BlasMatrix":
        return BlasMatrix(self.cells, self.columns, self.rows, self.stride, not self.transposed)


def matmul(dgemm: Register, left: BlasMatrix, right: BlasMatrix, out: BlasMatrix) -> None:
    """Fortran sees every matrix transposed, and takes every argument by its address."""
    emit = builder.get()

    def address(code: ir.Value) -> ir.Value:
        return cgutils.alloca_once_value(emit, code)

    def whole(number: Register | int) -> ir.Value:
        return address(emit.trunc(code_of(number), ir.IntType(32)))

    a, b, c = ((each.cells.code, whole(each.stride)) for each in (right, left, out))
    orders = [address(ir.IntType(8)(ord("T" if each.transposed else "N"))) for each in (right, left)]
    sizes = map(whole, (out.columns, out.rows, left.columns))
    arguments = *orders, *sizes, address(FLOAT(1)), *a, *b, address(FLOAT(0)), *c
    routine = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    emit.call(emit.inttoptr(dgemm.code, routine.as_pointer()), arguments)
