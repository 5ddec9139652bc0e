"""What the checks of a paper's figures word alike: the values tried, the outcome, and how it was run."""

from collections.abc import Mapping, Sequence
from typing import Any

import sympy

from theorycheck.checks.check import Judgement, sentence
from theorycheck.checks.sampling.sweep import Changes
from theorycheck.runs.data.dataset import MissingData
from theorycheck.runs.machine.equipment import equipment_of
from theorycheck.settings.setting import Setting
from theorycheck.terms.phrase import Phrase, one_of, where
from theorycheck.terms.symbols import write_number

OUTCOME = sympy.Symbol("outcome")
CHOICE_OF_OUTCOME = "the outcome measured"
"""How a ruling names the choice among fair readings of the outcome, beside the parameters left out."""


def written(changes: Changes) -> dict[str, str]:
    return {each.name: write_number(each.read(number)) for each, number in changes.items()}


def listed(values: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {number}" for name, number in values.items())


def outcome_among(outcomes: Sequence[Any]) -> Phrase:
    return [*one_of(OUTCOME, outcomes), *where(*outcomes)]


def each_figure_is(quantity: str) -> str:
    return f"each figure is {quantity}, and ± reaches its one-sided 95% bounds"


def one_choice_of(untried: Sequence[str]) -> str:
    return f"we tried one choice only of {', '.join(untried)}" if untried else ""


def provenance(setting: Setting) -> str:
    """Empty unless the trainer was lent a device and data."""
    equipment = equipment_of(setting.trainer)
    return f"run on {equipment.hardware}, with {equipment.data.extent()}" if equipment else ""


def skipped_for(missing: MissingData) -> Judgement:
    return Judgement("skipped", sentence(str(missing)), measured="not run: no data")
