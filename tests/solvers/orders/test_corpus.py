from pathlib import Path

import pytest


def rows(name):
    lines = Path(__file__).with_name(name).read_text().splitlines()
    return [tuple(cell.strip() for cell in line.split("|")) for line in lines if not line.startswith("#")]


@pytest.mark.parametrize(("outcome", "goal", "given"), rows("cases.txt"))
def test_each_case_gets_its_answer(decided, outcome, goal, given):
    assert decided(goal, given).outcome == outcome


@pytest.mark.parametrize("name", ["rates.txt", "held_out.txt"])
def test_rates_and_their_near_misses_get_no_wrong_answer_and_most_get_one(decided, name):
    rates = rows(name)
    assert [outcome for outcome, _, _ in rates] == ["proved", "refuted"] * (len(rates) // 2)
    answers = {(outcome, goal, given): decided(goal, given).outcome for outcome, goal, given in rates}
    assert [row for row, answer in answers.items() if answer not in (row[0], "undecided")] == []
    undecided = [row for row, answer in answers.items() if answer == "undecided"]
    assert len(undecided) <= len(rates) / 10, undecided
