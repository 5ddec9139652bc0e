"""What `theorycheck selftest` plants in the trainers, each with the checks that are there to notice it."""

from theorycheck import Fault
from theorycheck_claims.trainers.signal_noise.fast import FastTrainer
from theorycheck_claims.trainers.signal_noise.faults import FaultyFast, FaultyLiteral, Slip
from theorycheck_claims.trainers.signal_noise.literal import LiteralTrainer


def _in_fast(about: str, slip: Slip, checks: list[str]) -> Fault:
    """The fast trainer also runs beside the literal one, which compares the two."""
    return Fault(
        f"fast trainer: {about}",
        trainers={FastTrainer(): FaultyFast(slip), LiteralTrainer(): FaultyLiteral(twin_slip=slip)},
        checks=["eq-3/two-trainers", *checks],
    )


def _in_literal(about: str, faulty: FaultyLiteral, checks: list[str]) -> Fault:
    return Fault(f"literal trainer: {about}", trainers={LiteralTrainer(): faulty}, checks=checks)


_LOST_FACTOR = "the activation's derivative loses its factor 2"
_WRONG_SIGN = "a step goes up the gradient"
_NO_FLIPS = "no label is ever flipped"

FAULTS = (
    _in_fast(_LOST_FACTOR, "lost factor", ["lem-4.2/i"]),
    _in_fast(_WRONG_SIGN, "wrong sign", ["lem-4.2/i"]),
    _in_fast(_NO_FLIPS, "no flips", ["def-2.1/flips-fast"]),
    _in_literal(_LOST_FACTOR, FaultyLiteral(slip="lost factor"), ["eq-2/update"]),
    _in_literal(_WRONG_SIGN, FaultyLiteral(slip="wrong sign"), ["eq-2/update"]),
    _in_literal(_NO_FLIPS, FaultyLiteral(slip="no flips"), ["def-2.1/flips-literal"]),
    _in_literal(
        "the noise is not orthogonal to the signal",
        FaultyLiteral(slip="noise along the signal"),
        ["def-2.1/orthogonal", "eq-3/two-trainers"],
    ),
)
