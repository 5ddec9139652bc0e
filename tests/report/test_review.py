"""What a reviewer reads: the opening, short paragraphs, their order, and what was not run here."""

import re
from dataclasses import replace

import pytest
from pages import toy_report, wide_report
from toys import n, report_on, setting, suite_of, x

from theorycheck import Claim, Headline, Inequality, Options, Probe, audit
from theorycheck.report import coverage, wording
from theorycheck.report.findings import findings
from theorycheck.report.headlines import headlines
from theorycheck.report.html.page import render_html
from theorycheck.report.latex import render_latex
from theorycheck.report.markdown import render_markdown
from theorycheck.report.model import MisprintResult, Recorded
from theorycheck.report.parts import plain
from theorycheck.report.pictures.plates import lead_picture
from theorycheck.report.review import findings_data, render_findings
from theorycheck.report.rulings import rulings
from theorycheck.report.terminal import render_claim, render_table

ON = setting(lambda **_: {"x": 1})


def holding(name, **options):
    return Probe(name, x.at(0) <= 2, on=ON, **options)


def failing(name, **options):
    return Probe(name, x.at(0) <= 0, on=ON, **options)


def with_checks(report, **changes):
    claims = [
        claim.model_copy(update={"checks": [each.model_copy(update=changes) for each in claim.checks]})
        for claim in report.claims
    ]
    return report.model_copy(update={"claims": claims})


def with_headlines(*claims, checks):
    suite = suite_of(*claims, headlines=[Headline("Row", each, "so") for each in checks])
    return audit(suite, options=Options(profile="quick", jobs=1))


def every_format(report):
    html = render_html(report, paint=lambda plates, *_: [b""] * len(plates))
    return [
        " ".join(x.split())
        for x in (render_table(report), render_markdown(report), render_latex(report), html)
    ]


@pytest.mark.parametrize(
    "long", ["word " * 400, "Five words end this sentence. " * 80, "2*log(n)*log(n) " * 90]
)
@pytest.mark.parametrize(
    "fields", [["note"], ["where"], ["fix"], ["replay"], ["note", "where", "fix", "replay"]]
)
def test_no_paragraph_has_more_than_120_words(long, fields):
    report = with_checks(toy_report(), **dict.fromkeys(fields, long))
    read = [MisprintResult(where=long, text=long)]
    changes = {
        "claims": [each.model_copy(update={"misprints": read}) for each in report.claims],
        "assumption": report.assumption.model_copy(update={"convention": long}),
    }
    for markdown in (False, True):
        text = render_findings(report.model_copy(update=changes), markdown=markdown)
        assert max(len(each.split()) for each in text.split("\n\n")) <= 120
        assert "in all 4 runs" in text.splitlines()[0]


def test_a_long_note_is_cut_at_the_end_of_a_sentence_and_names_no_check():
    notes = ["Five words end this sentence. " * 80, "The check a/0 agrees. So it is. See a/0 too. Or not."]
    report = report_on(Claim("a", "", steps=[failing(str(k), note=x) for k, x in enumerate(notes)]))
    first, second = (each["paragraph"] for each in findings_data(report)["findings"])
    assert len(first.split()) > 115
    assert "this sentence. The bound fails" in first
    assert "Our check of a agrees. So it is. The bound fails" in second


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"fix": "Halve it"}, "Fix: Halve it. We have not checked this."),
        ({"fix": "Halve it.", "repair": holding("r")}, "Fix: Halve it. This passes our checks."),
        ({"fix": "Halve it.", "repair": failing("r")}, "Fix: Halve it. The repair that we tried fails."),
        ({"fix": "Halve it.", "repair": holding("r", weaker=True)}, "Fix: Halve it. A weaker form passes"),
        (
            {"repair": Inequality("r", n >= 1, weaker=True)},
            "A weaker form passes our checks: n >= 1. It gives",
        ),
        ({"repair": holding("r", where="with a half")}, "A corrected form passes our checks: with a half."),
        ({}, "We know of no repair."),
    ],
)
def test_a_fix_says_whether_it_was_checked(options, wanted):
    data = findings_data(report_on(Claim("a", "", statement=[failing("part", **options)])))
    assert [*data["findings"], *data["slips"]][0]["fix"].startswith(wanted)


def test_the_number_is_what_a_probe_shows_and_a_headline_gives_it_for_its_cause():
    steps = [failing("root"), failing("seen", finding="root", shows={"height": x.at(0)})]
    report = with_headlines(Claim("a", "", steps=steps), checks=["a/seen"])
    wanted = "The height is 1, where at most 0 is claimed; the bound fails in all 4 runs."
    assert findings(report)[0].decisive == headlines(report).rows[0][2] == wanted
    check, plate = lead_picture(report)
    assert (check.id, plate.caption) == ("a/seen", wanted)


def test_each_kind_gives_the_sentence_that_decides():
    told = {each.id.removeprefix("thm-1/"): each.account.decisive for each in wide_report().checks()}
    assert re.fullmatch(r"It is 1\S* to 1\S* times the printed formula\.", told["slope"])
    assert re.fullmatch(
        r"On average over \d+ runs, the left side is 64\S* and the right side 99\.", told["mean"]
    )
    assert re.fullmatch(r"The bound fails in all \d+ runs; .*; other readings fail too\.", told["either"])
    step = Inequality("step", 3 * n >= 4, given=[n**2 <= 1], repair=Inequality("mended", n >= 1))
    assert [each.account.decisive for each in report_on(Claim("a", "", steps=[step])).checks()] == [
        "At n = 1, 3*n is 3 and the right side 4.",
        "A solver proves it, as we encoded it.",
    ]


def test_a_report_saved_without_the_deciding_sentence_still_gives_a_number():
    report = report_on(Claim("a", "", statement=[failing("part")]))
    older = with_checks(report, account=replace(next(report.checks()).account, decisive=""))
    assert "We found: violated in 4 of 4 runs." in render_findings(older)


def test_a_main_results_own_statement_comes_first_and_typos_and_misprints_last():
    slips = [failing(name, typo=name == "typo", repair=holding(f"{name}-r")) for name in ("typo", "slip")]
    claims = [
        Claim("lem-1", "", statement=[failing("part")], steps=slips[1:]),
        Claim("thm-2", "", statement=[failing("part", note="The time is too short. Far.")], steps=slips[:1]),
        Claim("thm-3", "", uses=["lem-1"]),
    ]
    report = with_checks(with_headlines(*claims, checks=["lem-1/part"]), basis="limit")
    report.claims[0].misprints.append(MisprintResult(where="line 2", text="A bracket is open."))
    assert [each.id for each in findings(report)] == ["thm-2/part", "lem-1/part", "lem-1/slip", "thm-2/typo"]
    false = rulings(report)[0]
    assert false.headline + plain(false.truth) == (
        "Theorem 2 is false as printed, in the limit of small steps: the time is too short (finding 1)."
    )
    assert "finding" not in plain(false.proof)
    for text in (render_findings(report), *every_format(report)):
        assert "A bracket is open." in text
        assert "by reading" in text


def test_a_line_has_the_worst_standing_of_its_steps():
    steps = [
        Inequality("proved", n + 1 > n / 2, covers=[1, 2, 3, 4]),
        holding("ran", covers=[2, 3]),
        holding("costly", needs="full", covers=[3, 4]),
        failing("wrong", covers=[4]),
        failing("slip", covers=[5], repair=holding("mended", covers=[5, 6])),
    ]
    report = report_on(Claim("a", "", steps=steps, displays=6))
    assert coverage.standings(report.claims[0]) == ["proved", "supported", "open", "wrong", "slip", "open"]
    total = "1 proved by a solver, 1 supported by runs, 2 wrong (1 with a repair that passes) and 2 open."
    terminal, *others = every_format(report)
    assert all(total in x for x in (terminal, *others, " ".join(render_claim(report.claims[0]).split())))
    assert all("1 proved, 1 supported by runs, 2 wrong, 2 open" in each for each in others)


def test_no_headline_is_blank_or_in_our_own_words():
    checks = [each.id for each in toy_report().checks()]
    rows = [toy_report().headlines[0].model_copy(update={"check": x, "measured": ""}) for x in checks]
    sheet = headlines(toy_report().model_copy(update={"headlines": rows}))
    cells = [plain(cell) for row in sheet.rows for cell in row]
    assert all(cells)
    assert not re.search(r"depth|regime|leans|to \d+%", " ".join(cells))


@pytest.mark.parametrize(
    ("address", "linked"),
    [
        ("fig-1/report.md", True),
        ("https://example.org/a", True),
        ("javascript:alert(1)", False),
        (" JavaScript:alert(1)", False),
        ("//example.org", False),
        ("data:text/html,x", False),
    ],
)
def test_a_recorded_result_is_shown_and_never_counts(address, linked):
    report = with_headlines(Claim("thm-1", "", statement=[holding("c", needs="full")]), checks=["thm-1/c"])
    found = Recorded(verdict="fail", measured="a gain of 2 points", hardware="one H200", report=address)
    shown = with_checks(report, recorded=found)
    _, markdown, _, html = formats = every_format(shown)
    for text in formats:
        assert text.count("fails in a run recorded elsewhere, on one H200") >= 2
        assert "a gain of 2 points" in text
    assert (f"]({address})" in markdown, f'href="{address}"' in html) == (linked, linked)
    assert (wording.overview(shown), render_findings(shown)) == (
        wording.overview(report),
        render_findings(report),
    )
