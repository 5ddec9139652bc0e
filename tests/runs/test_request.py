from dataclasses import dataclass, replace
from fractions import Fraction

from theorycheck import Parameter, Setting

rate = Parameter("rate")


def trainer(rate):
    yield {"loss": rate}


def test_runs_are_one_key_exactly_when_they_are_equal():
    runs = [Setting("s", trainer, {rate: x}).run(0) for x in ("0.5", "1/2", Fraction(1, 2), "1/3")]
    assert len({*runs}) == 2
    assert replace(runs[0], seed=1) not in {*runs}


def test_a_run_is_at_the_point_that_a_subclass_of_setting_gives():
    @dataclass(frozen=True, eq=False)
    class Halved(Setting):
        @property
        def point(self):
            return {"rate": super().point["rate"] / 2}

    assert Halved("s", trainer, {rate: 1}).run(0).values == (("rate", Fraction(1, 2)),)
