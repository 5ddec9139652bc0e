"""The value that we gave each constant of a formula."""

from collections.abc import Mapping, Sequence

from theorycheck.account.words import Sentence, say
from theorycheck.checks.check import Datum
from theorycheck.checks.places import AtPlaces, values


class OurValue(Datum):
    value: float
    why: str
    needed: Sequence[float] = ()
    """By each case of a sweep, on other seeds."""
    upwards: bool = True
    """Whether a larger value claims less."""


class WithConstants(AtPlaces):
    constants: Mapping[str, OurValue] = {}

    @property
    def our_values(self) -> list[Sentence]:
        return [
            say("Our constant ", values({name: str(each.value)}), f": {each.why}.")
            for name, each in self.constants.items()
        ]
