import sympy
from toys import setting, suite_of, x

from theorycheck import Claim, Inequality, Options, Probe
from theorycheck.auditing.audit import audit_check

a = sympy.Symbol("a")


def suite(calls, **options):
    on = setting(lambda **_: calls.append(1) or {"x": 2})
    step = Inequality("step", a >= 1, supports="part", **options)
    return suite_of(Claim("thm", "", statement=[Probe("part", x.at(0) <= 1, on=on)], steps=[step]))


def test_a_solvers_step_makes_no_run_and_names_no_impact_that_would_need_one():
    calls = []
    (step,) = audit_check(suite(calls), "thm/step", Options(jobs=1))
    assert (step.verdict, step.impact, calls) == ("fail", None, [])
    assert "turns on runs of thm/part" in step.summary


def test_it_has_its_impact_once_those_runs_are_stored():
    paper = suite_of(
        Claim(
            "thm",
            "",
            statement=[Probe("part", x.at(0) <= 1, on=setting(lambda **_: {"x": 2}))],
            steps=[Inequality("step", a >= 1, supports="part")],
        )
    )
    audit_check(paper, "thm/part", Options(jobs=1))
    (step,) = audit_check(paper, "thm/step", Options(jobs=1))
    assert (step.impact, "turns on" in step.summary) == ("result", False)


def test_a_slip_is_known_without_them():
    calls = []
    step, repair = audit_check(
        suite(calls, repair=Inequality("mended", a + 1 >= a)), "thm/step", Options(jobs=1)
    )
    assert (step.impact, repair.verdict, calls) == ("slip", "pass", [])
