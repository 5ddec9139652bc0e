import json
import re
from dataclasses import replace
from functools import cache
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from pages import report_saying, toy_report, wide_report
from sympy import Abs
from toys import n, setting, suite_of, x

from theorycheck import Claim, Headline, Options, Probe, Unchecked, audit, first, for_all
from theorycheck.auditing.saved import read_report
from theorycheck.report import markdown as markdown_module
from theorycheck.report.markdown import render_markdown
from theorycheck.report.model import Clause, Report, to_json
from theorycheck.report.review import render_findings
from theorycheck.report.terminal import render_checks, render_claim, render_table

GFM = MarkdownIt("commonmark").enable(["table", "strikethrough"])
HOLDS = "holds at one setting; could miss a failure under 15%"
TEXTS = [
    "a | b || c",
    "<script>alert(1)</script> &amp; 5%",
    "for all i in [n] and [red]x[/red]",
    "*a* _b_ `c` $d$ ~~e~~ \\| [f](g)",
    "# 1. σ₀ 定理",
]
AWKWARD = [*TEXTS, "</details></summary> <!-- \"q\" 'r' ``` #35; %% -->", "one\n\n- two\n```\n| x |\n---"]


class Page(HTMLParser):
    """Markdown as a browser gets it."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.text, self.links, self.anchors, self.depth = [], "", set(), [], 0
        self.feed(GFM.render(markdown))

    def handle_starttag(self, tag, attrs):
        self.text += " " * (tag == "br")
        self.tags += [tag] * (tag != "br")
        self.depth += tag == "details"
        attrs = dict(attrs)
        if attrs.get("href", "").startswith("#"):
            self.links.add(attrs["href"][1:])
        if "id" in attrs and not self.depth:
            self.anchors.append(attrs["id"])

    def handle_endtag(self, tag):
        self.depth -= tag == "details"

    def handle_data(self, data):
        self.text += data


@cache
def plain_report():
    """With one word in each place that a suite has words of its own."""
    text = "Plain"
    on, words = setting(lambda **_: {"x": 1}), {"where": text, "note": text}
    holds, fails = Probe("holds", x.at(0) <= 2, on=on, **words), Probe("fails", x.at(0) <= 0, on=on, **words)
    steps = [holds, fails, replace(fails, id="slips", repair=replace(holds, id="mended"))]
    unsettled = Probe("open", x.at(99) <= 2, on=on, settled_by=text, **words)
    claims = [
        Claim("thm-1", text, uses=["lem-2"], statement=[unsettled], note=text),
        Claim("lem-2", text, steps=steps, displays=1, unchecked=[Unchecked([1], text)]),
    ]
    suite = suite_of(*claims, headlines=[Headline(text, "lem-2/fails", text)], choices={text: text})
    return audit(replace(suite, title=text), options=Options(profile="quick", jobs=1))


@cache
def report_with(text):
    on = setting(lambda **_: {"x": 1})
    checks = [
        Probe("bars", Abs(x.at(0)) <= 2, on=on, note=text),
        Probe("open", for_all(x <= n, during=(0, first(x >= 5))), on=on),
        Probe("costly", x.at(0) <= 2, on=on, needs="full"),
    ]
    suite = suite_of(Claim("thm", text, statement=checks), headlines=[Headline(text, "thm/bars", text)])
    return audit(suite, options=Options(profile="quick", jobs=1))


def rendered_rows(markdown):
    """The text of each table cell as a Markdown reader shows it; None for a cell with markup in it."""
    rows, in_row = [], False
    for token in GFM.parse(markdown):
        if token.type in ("tr_open", "tr_close"):
            in_row = token.type == "tr_open"
            rows += [[]] * in_row
        elif in_row and token.type == "inline":
            plain = all(child.type in ("text", "link_open", "link_close") for child in token.children)
            rows[-1].append("".join(child.content for child in token.children) if plain else None)
    return rows


@pytest.mark.parametrize("text", TEXTS)
def test_a_claims_text_stays_text_and_the_verdict_cell_survives(text):
    report = report_with(text)
    markdown = render_markdown(report)
    _, headline, _, claim, *_ = rendered_rows(markdown)
    assert (headline[:2], headline[-1]) == ([text, text], HOLDS)
    assert claim[:3] == ["thm", text, "inconclusive"]
    assert "<script" not in markdown
    assert text in render_claim(report.claims[0])
    assert json.loads(to_json(report))["claims"][0]["title"] == text


def test_a_new_line_or_an_escape_sequence_does_not_break_the_layout():
    report = report_with("one\ntwo \x1b[2J")
    assert rendered_rows(render_markdown(report))[1][-1] == HOLDS
    assert "\x1b" not in render_table(report) + render_checks(report.claims[0].checks)


def test_a_skipped_check_is_counted_and_listed():
    report = report_with("A")
    for output in (render_table(report), render_markdown(report)):
        assert "3 checks: 1 pass, 1 inconclusive, 1 skipped" in " ".join(output.split())
    assert re.search(r"costly\W+skipped", render_table(report))
    assert re.search(r"\*\*Skipped.*\[thm/costly\].*Needs --profile full", render_markdown(report), re.S)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_report_survives_strict_json_with_its_infinities(tmp_path, encoding):
    report = report_with("σ")
    text = to_json(report)
    data = json.loads(text, parse_constant=pytest.fail)
    assert data["claims"][0]["checks"][1]["evidence"]["runs"][0]["closest"]["window"] == [0, "inf"]
    (tmp_path / "saved.json").write_text(text, encoding=encoding)
    assert read_report(tmp_path / "saved.json") == report


@pytest.mark.parametrize("text", AWKWARD)
def test_text_anywhere_in_a_suite_changes_no_markup(text):
    plain = plain_report()
    awkward = Report.model_validate_json(to_json(plain).replace('"Plain"', json.dumps(text)))
    for render in (render_markdown, lambda report: render_findings(report, markdown=True)):
        assert Page(render(awkward)).tags == Page(render(plain)).tags
    markdown = render_markdown(awkward)
    shown = " ".join(Page(markdown).text.split())
    assert f"Theorem 1: {' '.join(text.split())}" in shown
    assert f"statement open · {' '.join(text.split())}" in shown
    (label,) = re.findall(r'(?m)^  n0\["Theorem 1<br>([\w .,()#;]*)<br>inconclusive', markdown)
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == " ".join(text.split())


@pytest.mark.parametrize("text", AWKWARD)
def test_no_string_of_an_account_becomes_markup(text):
    # Neither is LaTeX that would be typeset.
    awkward, plain = (Page(render_markdown(report_saying(each))) for each in (f" {text}@", " a@"))
    assert awkward.tags == plain.tags


@pytest.mark.parametrize("report", [toy_report, wide_report])
def test_each_link_lands_outside_a_fold(report):
    markdown = render_markdown(report())
    page = Page(markdown)
    headings = {title.lower().replace(" ", "-") for title in re.findall(r"(?m)^## (.*)", markdown)}
    assert page.links - headings - set(page.anchors) == set()
    assert (page.depth, len(set(page.anchors))) == (0, len(page.anchors))
    assert "only named" not in markdown


def test_the_sections_come_in_the_readers_order():
    markdown = render_markdown(toy_report())
    assert markdown.index("Theorem 1") < markdown.index("| headline |") < markdown.index("## Findings")
    assert re.findall(r"(?m)^## (.*)", markdown) == [
        "Findings",
        "Claims",
        "asm against each setting",
        "What rests on what",
        "Evidence",
        "What was not checked",
        "Conventions and choices",
        "Versions, seed and hardware",
    ]


def test_a_large_report_first_loses_the_tables_of_slips_and_then_the_rest(monkeypatch):
    shown = []
    for _ in range(3):
        markdown = render_markdown(toy_report())
        shown.append([each in markdown for each in ("#### At the witness", "#### Runs", "lack their tables")])
        monkeypatch.setattr(markdown_module, "MOST_BYTES", len(markdown.encode()) - 1)
    assert shown == [[True, True, False], [False, True, True], [False, False, True]]
    assert "only named" not in markdown


def test_a_report_too_large_for_github_only_names_what_passes(monkeypatch):
    report = report_with("A")
    assert report.claims[0].checks[0].formula in render_markdown(report)
    monkeypatch.setattr(markdown_module, "MOST_BYTES", 100)
    report = report.model_copy(update={"headlines": []})
    abridged = render_markdown(report)
    assert report.claims[0].checks[0].formula not in abridged
    assert "These pass: thm/bars." in abridged
    assert "inconclusive (leans pass) · statement open" in abridged


def test_a_name_with_two_meanings_is_defined_at_each_check():
    report = report_with("A")
    (claim,) = report.claims
    checks = []
    for check, time in zip(claim.checks, ["T = 1", "T = 1", "T = 5"], strict=True):
        clauses = [("", "a"), ("where", time), ("where", "c = 2"), ("declared", "b > 0")]
        checks.append(check.model_copy(update={"clauses": [Clause(word=w, text=t) for w, t in clauses]}))
    markdown = render_markdown(
        report.model_copy(update={"claims": [claim.model_copy(update={"checks": checks})]})
    )
    assert [markdown.count(each) for each in ("c = 2", "T = 1", "T = 5", "b > 0")] == [1, 2, 1, 3]
