"""The selftest from end to end, on toy suites whose right score is known."""

import json
from dataclasses import replace

import pytest
from sympy import Eq, Rational, symbols
from toys import Toy, family, i, large_n, n, setting, steps, suite_of, uniform, v, x

from theorycheck import (
    Assumption,
    BinomialTail,
    Claim,
    Constant,
    Fault,
    Inequality,
    InputError,
    Item,
    Ladder,
    O,
    Options,
    Probe,
    Readings,
    Scaling,
    TailBound,
    first,
    for_all,
    max_over,
    run_selftest,
)
from theorycheck.checks.check import Context
from theorycheck.checks.sampling.samples import seeds
from theorycheck.cli.main import main
from theorycheck.profiles import PROFILES

a, b = symbols("a b")
QUICK = Options(profile="quick", jobs=1)


def growing(t, n, seed):
    return {"x": n**2 * (1 + uniform(seed, n) / 100), "v": [t, 2 * t]}


def doubled(t, n, seed):
    return {"x": 2 * n**2, "v": [t, 2 * t]}


ON = setting(growing)
bound = Probe("bound", x.at(0) <= Rational(3, 2) * n**2, on=ON)


def suite(*checks, assumes=None, **options):
    return suite_of(Claim("thm", "A toy", assumes=assumes, statement=checks), **options)


def result_of(*checks, **options):
    return run_selftest(suite(*checks, **options), options=QUICK)


def operators(mutants):
    return [each.operator for each in mutants]


def reasons(result):
    return {name.removeprefix("thm/"): group.reason for group in result.untested for name in group.checks}


def test_errors_in_a_sound_probe_are_caught_at_every_depth():
    result = result_of(replace(bound, on=family(growing)), assumes=large_n)
    assert operators(result.catches) == ["constant", "factor", "exponent"]
    assert (result.planted, result.caught) == (3, 3)
    assert [each.verdict for each in result.reversals] == ["fail"]
    assert all("depths 1, 2, 4" in each.summary for each in result.catches)


def test_a_tie_at_zero_does_not_hide_the_room():
    result = result_of(Probe("p", for_all(v <= 4 * max_over(v, i), i, during=(0, 5)), on=ON))
    assert "multiplied by 0.2" in result.catches[0].change


def test_ladders_and_tails_get_errors_too():
    ladder = Scaling("order", x.at(0), O(n**2), on=ON, ladders=[Ladder(n, [1, 2, 4, 8])])
    tail = TailBound("tail", BinomialTail(n, Rational(1, 2), n) <= 1 / n, on=ON)
    result = result_of(ladder, tail)
    assert [(each.name, each.planted, each.caught) for each in result.kinds] == [
        ("ladder", 3, 3),
        ("tail", 1, 1),
    ]


def test_a_mutant_that_is_proved_is_listed_and_not_scored():
    result = result_of(Inequality("loose", a <= 8, given=[a <= b, b <= 1]))
    assert [each.formula for each in result.still_true] == ["a <= 4, given a <= b; b <= 1"]
    assert operators(result.catches) == ["exponent", "hypothesis"]
    assert (result.planted, result.caught) == (2, 2)


def test_a_mutant_that_holds_on_every_run_is_a_survivor():
    result = result_of(Probe("p", max_over(v.at(5), i) >= 1, on=ON))
    (survivor,) = result.survivors
    assert (survivor.operator, survivor.verdict) == ("for-all", "pass")
    assert result.planted == result.caught + 1


def test_an_equation_at_a_parameter_of_one_is_shown_to_be_weak():
    check = Probe("p", Eq(x.at(0), 2 * n**2), on=setting(doubled, size=1))
    assert operators(result_of(check).survivors) == ["factor", "exponent"]
    assert result_of(replace(check, on=setting(doubled, size=3))).survivors == []


def test_an_inconclusive_mutant_is_not_caught():
    def deep_runs_never_end(t, n, seed):
        return {"x": 1.0, "v": [t if n < 16 else 0, 0]}

    relation = x.at(first(max_over(v, i) >= 3)) <= 2
    result = result_of(Probe("p", relation, on=family(deep_runs_never_end)), assumes=large_n)
    assert [each.verdict for each in result.survivors] == ["inconclusive"]
    assert result.caught == 0


def test_checks_without_a_mutant_are_listed_with_the_reason():
    false = Probe("false", x.at(0) <= 1, on=ON)
    result = result_of(
        Readings("text", [false, bound]),
        replace(bound, id="again"),
        replace(bound, id="later", needs="full"),
        Probe("ours", x.at(0) <= Constant("C", "", value=100), on=ON),
    )
    assert {each.check for each in result.catches} == {"thm/text[bound]"}
    assert reasons(result) == {
        "text[false]": "it does not pass under this profile",
        "again": "it repeats another check",
        "later": "it needs a larger profile",
        "ours": "it has a constant of ours, so by rule it cannot fail",
    }


def test_the_limit_on_work_goes_by_the_steps_that_a_run_takes():
    def reaching(name, height):
        return Probe(name, first(max_over(v, i) >= height) <= height, on=ON, horizon=10**9)

    window = Probe("window", for_all(x >= 1, during=(0, 10**9)), on=ON, horizon=10**9)
    checks = suite(reaching("soon", 10), reaching("late", 10**8), window, replace(bound, horizon=10**9))
    result = run_selftest(checks, options=QUICK, max_work=50)
    assert reasons(result) == dict.fromkeys(["late", "window"], "its runs are over the limit on work")


def test_only_a_ladder_that_is_affordable_at_depth_gets_an_error():
    def planted(max_work):
        ladders = [Ladder(n, [1, 2, 4, 8])]
        check = Scaling("s", x.at(n), O(n**2), on=family(growing), ladders=ladders, horizon=n)
        return run_selftest(suite(check, assumes=large_n), options=QUICK, max_work=max_work).planted

    # The rungs have 60 steps in all at depth 1, and 240 at depth 4.
    assert (planted(239), planted(240)) == (0, 3)


def test_a_fault_counts_once_and_survives_a_loose_check():
    fault = Fault("twice", trainers={Toy(growing): Toy(doubled)}, checks=["thm"])
    loose = Probe("loose", x.at(0) <= 3 * n**2, on=ON)
    assert operators(result_of(loose, faults=[fault]).survivors) == ["trainer"]
    caught = result_of(loose, bound, faults=[fault]).catches
    assert [each.summary for each in caught if each.kind == "trainer"] == ["thm/loose: pass; thm/bound: fail"]


def test_a_check_that_failed_already_catches_no_fault():
    fault = Fault("twice", trainers={Toy(growing): Toy(doubled)}, checks=["thm"])
    result = result_of(Probe("false", x.at(0) <= 1, on=ON), faults=[fault])
    assert (result.planted, result.caught) == (1, 0)


def test_a_fault_must_be_one():
    with pytest.raises(InputError, match="different"):
        Fault("none", trainers={Toy(growing): Toy(growing)}, checks=["thm"])
    with pytest.raises(InputError, match="list of the checks"):
        Fault("text", trainers={Toy(growing): Toy(doubled)}, checks="thm")


def test_a_fail_on_a_truth_is_a_false_alarm_and_each_stage_has_its_own_seeds():
    seen = []

    def noting(t, n, seed):
        seen.append(seed)
        return {"x": 1.0}

    on = setting(noting)
    true, false = Probe("true", x.at(0) <= 2, on=on), Probe("false", x.at(0) <= 0, on=on)
    checks = suite(
        true, truths=[Claim("known", "Known", statement=[true, false, Inequality("s", a**2 >= 0)])]
    )
    result = run_selftest(checks, options=QUICK)
    assert (result.false_alarms, result.trials, result.meets_target) == (3, 7, False)
    fresh = set(seen)
    assert len(fresh) == 19 * (1 + 3) + 4, "the planted errors all fail in their first four runs"
    for seed in range(4):
        context = Context(PROFILES["full"], seed, decide=None)
        assert fresh.isdisjoint([*seeds(context, 10_000), *seeds(context, 10_000, start=50_000)])


def test_the_result_does_not_depend_on_the_workers_or_the_store(tmp_path):
    checks = suite(*(Inequality(f"s{k}", k * a <= k * b, given=[a <= b]) for k in range(2, 5)))
    alone = run_selftest(checks, options=QUICK)
    assert alone.planted > 8
    assert run_selftest(checks, options=replace(QUICK, jobs=2, store=tmp_path / "other")) == alone


@pytest.fixture
def cli(monkeypatch, capsys):
    def call(checks, *arguments):
        monkeypatch.setattr("theorycheck.auditing.suite.loading.load_suite", lambda name: checks)
        return main(["selftest", "--jobs", "1", *map(str, arguments)]), *capsys.readouterr()

    return call


def test_the_command_prints_and_saves_one_result(cli, tmp_path):
    checks = suite(bound, Probe("weak", max_over(v.at(steps), i) >= 1, on=ON))
    status, text, progress = cli(checks, "--save", tmp_path / "reports")
    assert (status, "Judging" in progress, "Judging" in text) == (0, True, False)
    assert max(map(len, text.splitlines())) <= 80
    assert "min_{i}((v[i] at t = steps)) >= 1\n    pass:" in text
    assert "Caught 4 of 5 planted errors (80%)" in text
    assert (tmp_path / "reports/selftest.txt").read_text() == text
    status, printed, _ = cli(checks, "--json", "--strict", "--max-work", "inf")
    data = json.loads(printed)
    assert (status, data["planted"], data["caught"], data["false_alarms"]) == (1, 5, 4, 0)
    assert data["survivors"] == json.loads((tmp_path / "reports/selftest.json").read_text())["survivors"]
    assert cli(checks, "THM/bound", "--strict")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lem"], "unknown claim"),
        (["--max-work", "0"], "must be positive"),
        (["--max-work", "nan"], "positive"),
    ],
)
def test_bad_input_is_named(cli, arguments, cause):
    status, text, error = cli(suite(bound), *arguments)
    assert (status, text, cause in error) == (2, "", True)


def test_a_crash_is_no_catch_and_sets_the_exit_status(cli):
    fault = Fault("crashes", trainers={Toy(growing): Toy(lambda **_: {})}, checks=["thm"])
    status, printed, _ = cli(suite(bound, faults=[fault]), "--json")
    assert status == 3
    assert [each["verdict"] for each in json.loads(printed)["survivors"]] == ["error"]


@pytest.mark.parametrize("limit", [-1, 0, 1, Rational(1, 2)])
def test_a_bound_that_is_a_plain_number_of_any_sign_is_tightened(limit):
    below = Probe("below", x.at(0) <= limit, on=setting(lambda **_: {"x": float(limit) - 0.25}))
    result = result_of(below)
    assert (result.errors, result.planted, result.caught) == ({}, 1, 1)


def test_a_mutant_comes_back_from_a_worker_as_it_was_made():
    """Sympy would fold each of these to False as it unpickles."""
    checks = suite(*(Inequality(f"s{k}", Eq(a + k, a + k, evaluate=False)) for k in range(1, 17)))
    apart, here = (run_selftest(checks, options=replace(QUICK, jobs=jobs)) for jobs in (2, 1))
    assert (apart.catches, apart.errors, apart.planted >= 16) == (here.catches, {}, True)


def test_a_truth_is_judged_under_its_checks_own_assumption():
    sound = Inequality("s", a**2 >= 0)
    large = Assumption("asm", [Item("size", n >= 4)], cheapest=[n])
    truth = Claim("known", "Known", statement=[Inequality("large", n >= 3, assumes=large)])
    assert run_selftest(suite(sound, truths=[truth]), options=QUICK).truths[0].verdicts == {"pass": 1}
