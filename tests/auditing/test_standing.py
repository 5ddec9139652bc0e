from dataclasses import replace

import pytest
from toys import large_n, report_on, setting, x

from theorycheck import Claim, Inequality, Parameter, Probe, Readings, Suite
from theorycheck.auditing import standing
from theorycheck.auditing.audit import needed_for
from theorycheck.checks.check import Judgement

_ON = setting(lambda **_: {"x": 1})
_RELATIONS = {"pass": x.at(0) <= 2, "fail": x.at(0) <= 0, "inconclusive": x.at(99) <= 2}


def check(name, verdict, **options):
    if verdict == "error":
        return Probe(name, x.at(0) <= 2, on=setting(lambda **_: 1 / 0), **options)
    if verdict == "skipped":
        return Probe(name, x.at(0) <= 2, on=_ON, needs="full", **options)
    return Probe(name, _RELATIONS[verdict], on=_ON, **options)


def checks(*verdicts):
    return [check(f"c{number}", verdict) for number, verdict in enumerate(verdicts)]


slip = check("slip", "fail", repair=check("mended", "pass"))


@pytest.mark.parametrize(
    ("parts", "verdict"),
    [
        (["pass", "pass"], "pass"),
        (["pass", "error", "fail"], "fail"),
        (["pass", "error"], "error"),
        (["pass", "skipped"], "inconclusive"),
        (["pass", "inconclusive"], "inconclusive"),
        (["skipped"], "skipped"),
        ([], "skipped"),
    ],
)
def test_a_claims_verdict_comes_from_its_statement_alone(parts, verdict):
    (claim,) = report_on(Claim("a", "A", statement=checks(*parts), steps=[check("step", "fail")])).claims
    assert claim.verdict == verdict
    assert [each.verdict for each in claim.checks] == [*parts, "fail"]


@pytest.mark.parametrize("bound", [0, 2])
def test_runs_outside_neither_refute_nor_support(bound):
    outside = Probe("p", x.at(0) <= bound, on=setting(lambda **_: {"x": 1}, size=3))
    assert (
        report_on(Claim("a", "A", assumes=large_n, statement=[outside])).claims[0].verdict == "inconclusive"
    )


@pytest.mark.parametrize(
    ("steps", "lemma", "proof"),
    [
        (checks("fail"), {"statement": checks("fail")}, "broken"),
        (checks("pass"), {"statement": checks("fail")}, "unsupported"),
        ([slip], {"steps": checks("fail")}, "unsupported"),
        ([slip], {}, "repaired"),
        (checks("inconclusive"), {"statement": [slip]}, "repaired"),
        (checks("pass", "inconclusive"), {}, "incomplete"),
        (checks("pass"), {"statement": checks("pass")}, "holds"),
        ([], {}, "unchecked"),
    ],
)
def test_a_proof_depends_on_what_it_uses_at_any_depth(steps, lemma, proof):
    theorem = Claim("thm", "", uses=["middle"], statement=[check("true", "pass")], steps=steps)
    claims = (theorem, Claim("middle", "", uses=["lem"], statement=checks("pass")), Claim("lem", "", **lemma))
    (result,) = report_on(*claims, ids=["thm"]).claims
    assert (result.verdict, result.proof) == ("pass", proof)


def test_citing_a_failure_or_using_only_a_sound_part_costs_nothing():
    lemma = Claim("lem", "", statement=checks("pass", "fail"))
    theorem = Claim("thm", "", uses=["lem/c0"], cites=["lem"], steps=checks("pass"))
    assert report_on(theorem, lemma).claims[0].proof == "holds"


def test_impact_and_root_cause():
    claim = Claim(
        "a",
        "",
        statement=[slip, check("wrong", "fail"), check("right", "pass")],
        steps=[
            check("fatal", "fail", supports="wrong", finding="wrong"),
            check("hole", "fail", supports="right", repair=check("attempt", "fail")),
        ],
    )
    found = {each.id: (each.impact, each.finding, each.repairs) for each in report_on(claim).checks()}
    assert found["a/slip"] == ("slip", "a/slip", None)
    assert found["a/mended"] == (None, None, "a/slip")
    assert found["a/wrong"] == ("result", "a/wrong", None)
    assert found["a/fatal"] == ("result", "a/wrong", None)
    assert found["a/hole"] == ("gap", "a/hole", None)


@pytest.mark.parametrize("repair", [check("open", "inconclusive"), check("less", "pass", weaker=True)])
def test_a_refuted_statement_is_a_wrong_result_unless_a_full_repair_passes(repair):
    claim = Claim("a", "", statement=[check("part", "fail", repair=repair)])
    assert report_on(claim).claims[0].impact == "result"


def test_a_smaller_profile_never_makes_a_slip_a_gap_or_a_proof_sound():
    cheap = setting(lambda **_: {"x": 1})
    costly = Probe("mended", x.at(0) <= 2, on=replace(cheap, needs="standard"))
    slip = Probe("slip", x.at(0) <= 0, on=cheap, repair=replace(costly, id="cheap", on=cheap))
    lemma = Claim("lem", "", statement=[Probe("part", x.at(0) <= 0, on=cheap, repair=costly)])
    theorem = Claim("thm", "", uses=["lem"], steps=[slip])
    for profile, expected in (
        ("quick", ("skipped", None, "incomplete")),
        ("standard", ("fail", "slip", "repaired")),
    ):
        found, user = report_on(lemma, theorem, profile=profile).claims
        assert (found.verdict, found.impact, user.proof) == expected


def test_a_long_chain_takes_its_failure_from_the_far_end_and_looks_at_each_check_once(monkeypatch):
    a, length = Parameter("a"), 1500
    claims = [
        Claim(f"lem-{k}", "", uses=[f"lem-{k - 1}"] * bool(k), statement=[Inequality("it", a > k)])
        for k in range(length)
    ]
    suite, looks, brought_by = Suite("s", "", claims=claims), [], standing._brought_by
    monkeypatch.setattr(standing, "_brought_by", lambda *each: looks.append(each) or brought_by(*each))
    judgements = {each.id: Judgement("pass", "") for each in needed_for(suite, claims)}
    found = standing.Standing(suite, judgements | {"lem-0/it": Judgement("fail", "")})
    assert [found.failed_uses(each) for each in claims[1:]] == [{"lem-0/it": "result"}] * (length - 1)
    assert len(looks) <= 2 * length


@pytest.mark.parametrize(("least", "proof"), [(1, "incomplete"), (2, "holds")])
def test_a_step_with_readings_that_assume_their_goal_completes_no_proof(least, proof):
    a = Parameter("a")
    step = Readings("either", [Inequality(name, a >= 1, given=[a >= least]) for name in ("one", "two")])
    assert report_on(Claim("thm", "", steps=[step])).claims[0].proof == proof


def test_without_proofs_only_statements_are_judged_and_no_proof_holds():
    lemma = Claim("lem", "", statement=checks("fail"))
    theorem = Claim("thm", "", uses=["lem"], statement=[slip], steps=[check("step", "pass")])
    (found,) = report_on(theorem, lemma, ids=["thm"], proofs=False).claims
    assert [each.verdict for each in found.checks] == ["fail", "pass", "skipped"]
    assert (found.impact, found.proof, found.failed_uses) == ("slip", "incomplete", {})
