"""The arrays that the kernel works on.

The filters lie along the vector lanes in tiles, padded with zeros, which no step moves. Signals come before
noise. M is 2m rounded up to whole vectors.
"""

from typing import NamedTuple

from theorycheck.runs.trainer import Array

from ..vectors.arrays import Integers


class PatchState(NamedTuple):
    z: Array  # (tiles, patches, width): <w, x> for each filter and patch
    second: Array  # (tiles, width, 2m), or (tiles, width, 0) with two layers
    coefficients: Array  # as z: w - w0 is the sum of these times the patches


class PatchGivens(NamedTuple):
    y: Array  # (n,)
    signal_of: Integers  # (n,)
    last: Array  # the fixed last layer, j/m: (tiles * width,) with two layers, else (M,)
    rate: float  # eta / n
    smoothing: float
    radius: float
    tiles: int
    patches: int
    columns: int  # of the second layer
    dgemm: int  # the address of BLAS's routine


class PatchScratch(NamedTuple):
    outputs: Array  # (patches,): each patch's term of f
    pulls: Array  # (patches,): -eta times the derivative of the loss in that term
    hidden: Array  # as z: its ReLU
    upper: Array  # (patches, M): the second layer's activations, and then their pulls
    term: Array  # (patches, M): one tile's part of them
    change: Array  # as z: -eta times the gradient, in coefficients of the patches
    second_change: Array
    uphill_z: Array  # where SAM takes its gradient
    uphill_second: Array
    unused_margins: Array  # (n,)
