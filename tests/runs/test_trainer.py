"""What the engine asks of a trainer beyond its runs."""

import math
from dataclasses import dataclass

from toys import Toy, judge, n, steps, x

from theorycheck import Parameter, Probe, Setting
from theorycheck.runs.trainer import PYTHON_STEP


@dataclass(frozen=True)
class Short(Toy):
    seeded, ends = False, True
    work = numbers = traits = "a word that the engine has too"


def test_a_class_needs_no_parent_and_gives_its_traits_as_attributes():
    setting = Setting("own", trainer := Short(lambda t, **_: {"x": t}), {n: 1})
    result = judge(Probe("c", x.at(3) <= 3, on=setting))
    assert (result.verdict, result.evidence["runs"][0]["runs"]) == ("pass", 1)
    assert setting.trainer is setting.traits.given is trainer


def test_a_class_is_taken_at_its_word():
    setting = Setting("own", Toy(None), {n: 1, steps: 10**9})
    traits = setting.traits
    assert (traits.declared, traits.seeded, traits.ends, traits.self_contained) == (True, True, False, False)
    assert (traits.reads("n"), traits.reads("steps"), traits.numbers()) == (True, False, {})
    assert traits.work(setting.point, 10**9) == PYTHON_STEP * 10**9 + 1


def test_the_traits_of_a_function_are_read_from_its_text():
    def train(steps, eta, lr=0.5):
        most = 300
        return {"x": [lr] * min(steps, most)}

    setting = Setting("own", train, {steps: 5, Parameter("eta"): 1})
    traits = setting.traits
    assert (traits.declared, traits.seeded, traits.ends, traits.given) == (False, False, True, train)
    assert (traits.reads("steps"), traits.reads("eta")) == (True, False)
    assert (traits.numbers(), traits.defaults()) == ({"most": 300, "lr": 0.5}, {"lr": 0.5})
    assert (traits.counts, traits.literals) == (("steps",), (300,))
    assert traits.work(setting.point, 5) < traits.work(setting.point, 10**9) == math.inf
