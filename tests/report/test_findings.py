import re

import pytest
from toys import family, large_n, n, report_on, setting, steps, suite_of, x

from theorycheck import (
    Claim,
    Headline,
    Inequality,
    InputError,
    Ladder,
    O,
    Options,
    Probe,
    Readings,
    Scaling,
    Unchecked,
    audit,
)
from theorycheck.account.words import name
from theorycheck.report import wording
from theorycheck.report.findings import anonymous, findings
from theorycheck.report.graph import graph
from theorycheck.report.markdown import render_markdown
from theorycheck.report.parts import plain
from theorycheck.report.review import findings_data, render_findings
from theorycheck.report.rulings import rulings
from theorycheck.report.sheets import omissions
from theorycheck.report.terminal import render_checks, render_claim, render_table

ON = setting(lambda **_: {"x": 1})


def holding(name, **options):
    return Probe(name, x.at(0) <= 2, on=ON, **options)


def failing(name, **options):
    return Probe(name, x.at(0) <= 0, on=ON, **options)


def test_failures_with_one_root_cause_are_one_finding_with_the_worst_impact():
    typo = failing("typo", repair=holding("mended"))
    steps = [typo, failing("root", repair=failing("attempt")), failing("echo", finding="root")]
    report = report_on(
        Claim("a", "", steps=steps), Claim("b", "", statement=[failing("far", finding="a/echo")])
    )
    found = [(each.id, each.impact, [check.id for check in each.checks]) for each in findings(report)]
    assert found == [("a/root", "result", ["a/root", "a/echo", "b/far"]), ("a/typo", "slip", ["a/typo"])]


def test_every_displayed_line_is_counted_as_covered_or_listed():
    steps = [holding("one", covers=[1, 2]), holding("two", covers=[2, 3, 5])]
    report = report_on(Claim("a", "", steps=steps, displays=8, unchecked=[Unchecked([4], "A definition.")]))
    markdown, (claim,) = render_markdown(report), report.claims
    assert (
        "8 displayed lines of proof: 0 proved by a solver, 4 supported by runs, 0 wrong and 4 open"
        in markdown
    )
    assert "| [a](#a) | Line 4: A definition. |\n| [a](#a) | Lines 6-8: Not encoded. |" in markdown
    assert "displayed lines 2-3, 5" in markdown
    assert "Unchecked, lines 6-8: Not encoded." in render_claim(claim)
    assert claim.proof == "incomplete"


def test_steps_that_a_solver_proves_share_a_row():
    steps = [Inequality(name, n + 1 > n / 2) for name in ("one", "two")]
    assert "(2 steps)" in render_table(report_on(Claim("a", "", steps=steps)))


def test_only_an_inconclusive_check_says_what_would_settle_it():
    beyond = x.at(99) <= 2
    parts = [
        Probe("rule", beyond, on=ON),
        Probe("own", beyond, on=ON, settled_by="a bigger machine"),
        holding("decided", settled_by="nothing"),
    ]
    rule, own, decided = report_on(Claim("a", "", statement=parts)).checks()
    assert "runs that reach" in rule.settled_by
    assert "What would settle it: a bigger machine." in render_checks([own])
    assert not decided.settled_by


def test_many_checks_that_differ_only_in_their_cost_share_a_line():
    claims = [
        Claim(name, "", statement=[holding("c", needs="full", cost=f"{name} days")]) for name in "abcdef"
    ]
    assert "Skipped in a, b, c, d, e, f: not run: needs --profile full." in render_table(report_on(*claims))
    assert "Skipped in b: Needs --profile full, and b days." in render_table(report_on(*claims[:2]))


def test_the_table_says_once_why_checks_were_skipped():
    claims = [Claim(name, "", statement=[holding("costly", needs="full")]) for name in "ab"]
    assert "Skipped in a, b: Needs --profile full." in render_table(report_on(*claims))


@pytest.mark.parametrize(
    ("claim", "wanted"),
    [("thm-3.2", "Theorem 3.2"), ("lem-d.6", "Lemma D.6"), ("eq-2", "Eq (2)"), ("thm-main", "thm-main")],
)
def test_a_claim_goes_by_the_papers_name(claim, wanted):
    assert name(claim) == wanted


def test_findings_of_one_impact_are_ranked_by_what_they_reach():
    claims = [
        Claim("leaf", "", steps=[failing("step")]),
        Claim("root", "", steps=[failing("step")]),
        Claim("lem-1", "", uses=["root"]),
        Claim("thm-1", "", uses=["lem-1"], steps=[failing("step")]),
        Claim("aside", "", statement=[failing("part")]),
    ]
    assert [(each.id, each.reach) for each in findings(report_on(*claims))] == [
        ("aside/part", ["aside"]),
        ("thm-1/step", ["thm-1"]),
        ("root/step", ["root", "lem-1", "thm-1"]),
        ("leaf/step", ["leaf"]),
    ]


def test_the_standing_of_a_theorem_follows_its_verdicts():
    in_runs, undecided = "holds in our runs", "is neither confirmed nor refuted"
    cases = [
        (Inequality("part", n + 1 > n / 2), holding("step"), "is proved by a solver, as we encoded it"),
        (holding("part"), holding("step"), in_runs),
        (holding("part"), failing("step", repair=holding("mended")), in_runs),
        (holding("part"), failing("step"), in_runs),
        (failing("part"), holding("step"), "is false as printed"),
        (
            failing("part", repair=holding("mended")),
            holding("step"),
            "is false as printed, and holds once corrected",
        ),
        (Probe("part", x.at(99) <= 2, on=ON), holding("step"), undecided),
        (Probe("part", x.at(99) <= 2, on=ON), failing("step"), undecided),
        (holding("part", needs="full"), holding("step"), "was not checked"),
    ]
    claims = [
        Claim(f"thm-{k}", "", statement=[part], steps=[step]) for k, (part, step, _) in enumerate(cases)
    ]
    report = report_on(*claims)
    wanted = [f"Theorem {k} {standing}" for k, (*_, standing) in enumerate(cases)]
    assert [each.headline for each in rulings(report)] == wanted
    opening = re.sub(r"[*\[]|\]\(.*?\)", "", render_markdown(report).partition("\n## ")[0])
    assert all(each in opening for each in wanted)
    unproved = [plain(each.proof).startswith("The paper does not prove it") for each in rulings(report)]
    assert unproved == [k in (3, 7) for k in range(len(cases))]


def test_a_theorem_is_blamed_only_for_the_parts_of_a_lemma_that_it_uses():
    claims = [
        Claim("lem-1", "", statement=[holding("true"), failing("false", note="It is wrong. Very.")]),
        Claim("thm-2", "", uses=["lem-1/true"], statement=[holding("part")], steps=[holding("step")]),
        Claim("thm-3", "", uses=["lem-1"], statement=[holding("part")]),
    ]
    report = report_on(*claims)
    sound, unsupported = rulings(report)
    assert plain(sound.proof).startswith("No step of its proof fails")
    assert plain(unsupported.proof).endswith("in Lemma 1 (finding 1).")
    assert [(edge.user, edge.failing) for edge in graph(report).edges] == [("thm-2", False), ("thm-3", True)]
    assert [node.status for node in graph(report).nodes] == ["false", "passes", "unproved"]
    alone = report_on(*claims, ids=["thm-3"])
    assert plain(rulings(alone)[0].proof) == "The paper does not prove it: it rests on what fails in Lemma 1."
    assert {node.id: node.status for node in graph(alone).nodes} == {"thm-3": "unproved", "lem-1": "absent"}


def test_an_implied_edge_is_dropped_unless_it_alone_carries_a_failure():
    claims = [
        Claim("a", "", statement=[holding("true"), failing("false")]),
        Claim("b", "", uses=["a/true"]),
        Claim("c", "", uses=["b", "a/true"]),
        Claim("d", "", uses=["b", "a/false"]),
    ]
    assert [edge.used + edge.user for edge in graph(report_on(*claims)).edges] == ["ab", "bc", "bd", "ad"]


def test_a_suite_names_its_main_results():
    claims = [Claim("thm-1", ""), Claim("prop-2", "")]
    report = audit(suite_of(*claims, main_results=["prop-2"]), options=Options(jobs=1))
    assert [each.claim.id for each in rulings(report)] == ["prop-2"]
    with pytest.raises(InputError, match="did you mean 'prop-2'"):
        suite_of(*claims, main_results=["prop-3"])


def test_a_pass_on_the_kinder_reading_says_so():
    parts = [
        Readings("one", [failing("strict"), holding("kind")]),
        Readings("both", [holding("a"), holding("b")]),
    ]
    report = report_on(Claim("a", "", statement=parts))
    assert [*map(wording.verdict, [*report.checks(), *report.claims])] == [
        "pass (kinder reading)",
        "pass",
        "pass (kinder reading)",
    ]
    ((_, why),) = next(omissions(report))[2].rows
    assert "strict" in why


def test_a_paragraph_has_the_place_a_number_and_a_replay_and_the_details_have_the_witness(no_added_runs):
    on = family(lambda t, n, seed: {"x": 1 + 1e-9 * (t == 7)})
    part = Probe(
        "part", x.at(7) <= 1, on=on, where="Lemma 1 (ii)", note="It overshoots.", sweep={steps: [20, 30]}
    )
    report = report_on(Claim("lem-1", "", assumes=large_n, statement=[part]))
    assert render_findings(report).splitlines()[0] == (
        "(1) Lemma 1 (ii): false as printed. It overshoots. The bound fails in all 10 runs; at worst, its "
        "sides, near 1, differ by 10⁻⁹. We know of no repair. "
        "Replay: theorycheck explain lem-1/part --suite toy --profile quick --seed 0"
    )
    for wanted in (
        "Take n = 4, steps = 20, which meets asm as we read it.",
        "seed 0, the left side is 1.000000001 and the right side 1.",
        "violated in 4 of 4 runs there, and in 6 of 6 at 2 other settings.",
    ):
        assert wanted in findings_data(report)["findings"][0]["witness"]


def test_a_solvers_witness_and_the_repair_are_given():
    step = Inequality("step", n >= 2, given=[n**2 <= 1], repair=Inequality("mended", n >= 1))
    (found,) = findings(report_on(Claim("lem-1", "", steps=[step])))
    assert str(found.witness) == "It is false at n = 1, where its hypotheses hold."
    assert (found.place, plain(found.repair)) == (
        "Lemma 1",
        "A corrected form holds: n >= 1, for n >= 1 (proved).",
    )


def test_an_extrapolation_is_named_as_one_and_follows_the_wrong_results(no_added_runs):
    on = setting(lambda n, **_: {"x": n**3})
    guess = Scaling(
        "time", x.at(0), O(n), on=on, ladders=[Ladder(n, [4, 8, 16, 32])], extrapolates="we guess"
    )
    claim = Claim("thm-1", "", statement=[guess], steps=[failing("step")])
    refuted = Claim("thm-2", "", statement=[guess, failing("part")])  # Its estimate adds nothing.
    suite = suite_of(claim, refuted, headlines=[Headline("Time", "thm-1/time", "linear")])
    report = audit(suite, options=Options(profile="quick", jobs=1))
    assert [each.impact for each in findings(report)] == ["result", None, "gap"]
    assert "(2) Theorem 1: in doubt by an estimate, but not refuted. An estimate" in render_findings(report)
    assert report.headlines[0].measured.endswith("times the printed formula; exponent in n 3 (printed 1)")


def test_five_findings_are_given_and_the_rest_are_counted():
    slip = failing("typo", note="A sign is lost. More.", repair=holding("mended"))
    report = report_on(Claim("lem-1", "", steps=[slip, *(failing(f"s{k}") for k in range(7))]))
    text = render_findings(report)
    assert ("(5) " in text, "(6) " in text) == (True, False)
    assert "\n- Lemma 1: A sign is lost.\n" in text
    assert "given in the full report: 2 gaps." in text
    assert findings_data(report)["left_out"] == ["lem-1/s5", "lem-1/s6"]


def test_the_note_of_a_failure_that_did_not_happen_is_not_shown():
    part = holding("part", note="The bound is false.", repair=holding("mended"))
    report = report_on(Claim("thm-1", "", statement=[part, holding("costly", needs="full")]))
    assert "The bound is false" not in render_findings(report) + render_markdown(report)
    assert render_findings(report).startswith("No findings")
    assert "1 not run" in render_findings(report)


@pytest.mark.parametrize(
    "options",
    [
        "--suite /home/someone/paper --scheduler tcp://host:8786",
        "--scheduler=host:8786 --suite=../someone/paper/",
        "--suite 'C:\\Users\\some one\\paper'",
    ],
)
def test_a_replay_for_a_review_has_no_path_or_host(options):
    replay = anonymous(f"theorycheck explain a/b {options} --constant asm/eta=1/2")
    assert replay == "theorycheck explain a/b --suite paper --constant asm/eta=1/2"
