import os
import re
import subprocess
import sys
import tomllib
from functools import cache
from html.parser import HTMLParser
from pathlib import Path

import pytest
from pages import AWKWARD, report_saying, toy_report, wide_report

from theorycheck.checks.phrased import phrase_of
from theorycheck.report.html import page
from theorycheck.report.html.mathml import typeset_lines
from theorycheck.report.html.page import render_html
from theorycheck.report.model import Piece, to_json
from theorycheck.terms.printing.phrase import typeset
from theorycheck_claims.label_noise_gd import suite

ROOT = Path(__file__).parents[3]


class Parsed(HTMLParser):
    def __init__(self, report):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(render_html(report))
        self.text = "".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]

    def vocabulary(self):
        return {(tag, name) for tag, attributes in self.tags for name in ("", *attributes)}


@cache
def harmless():
    return Parsed(report_saying("a"))


def test_the_sections_come_in_the_order_of_their_use_to_a_reviewer():
    parsed = Parsed(toy_report())
    sections = [attributes["id"].removeprefix("page:") for tag, attributes in parsed.tags if tag == "section"]
    assert " ".join(sections) == "findings claims assumption graph evidence omissions choices versions"
    assert parsed.text.index("is neither confirmed nor refuted") < parsed.text.index("The bound")


def test_every_check_has_an_address_and_every_link_arrives():
    report = wide_report()
    parsed = Parsed(report)
    ids = parsed.values("id")
    assert len(ids) == len(set(ids))
    assert {check.id for check in report.checks()} <= set(ids)
    assert set(parsed.values("href")) - {f"#{each}" for each in ids} == {"data:,"}
    assert parsed.values("src") == parsed.values("style") == []


def test_every_typeset_formula_of_the_paper_converts():
    checks = [entry.check for claim in suite.claims for entry in claim.entries()]
    lines = [line for check in checks for line in typeset(phrase_of(check))]
    pieces = {text: Piece(text=text, math=True) for line in lines for text, math in line if math}
    assert len(pieces) > len(checks)
    assert [text for text, piece in pieces.items() if not typeset_lines([[piece]])] == []


def test_a_tone_follows_the_verdict_and_not_the_words_beside_it():
    report = toy_report().model_copy(deep=True)
    claim = report.claims[2]
    claim.checks[0] = claim.checks[0].model_copy(update={"reach": "outside any slip"})
    page = render_html(report.model_copy(update={"claims": [claim]}))
    assert re.findall(r'status (\w+)"><span[^<]*</span>pass, outside any slip', page) == ["good"]


def test_a_report_on_one_claim_links_to_none_of_the_others():
    parsed = Parsed(toy_report().model_copy(update={"claims": toy_report().claims[:1]}))
    assert "#lem-2" not in parsed.values("href")
    assert "not in this report" in parsed.text


def test_a_report_with_no_claims_is_a_page():
    empty = {"claims": [], "headlines": [], "assumption": None, "choices": {}}
    assert "0 checks" in Parsed(toy_report().model_copy(update=empty)).text


@pytest.mark.parametrize("text", AWKWARD)
def test_no_string_of_a_report_becomes_markup(text):
    parsed, plain = Parsed(report_saying(text)), harmless()
    assert parsed.vocabulary() <= plain.vocabulary() | {("pre", ""), ("code", "")}
    assert [tag for tag, _ in parsed.tags].count("script") == 1
    assert "figcaption" in dict(parsed.tags)
    assert f"A half is mislaid.{text}" in parsed.text


def test_characters_that_a_page_cannot_hold_are_spelt_out():
    report = toy_report().model_copy(update={"title": "a\x00b\x1b[2J\ud800"})
    assert rb"a\x00b\x1b[2J\ud800" in render_html(report).encode()


def test_the_same_report_gives_the_same_bytes_in_another_process(tmp_path):
    script = (
        "import sys; from theorycheck.auditing.saved import read_report;"
        "from theorycheck.report.html.page import render_html;"
        "sys.stdout.buffer.write(render_html(read_report(sys.argv[1])).encode())"
    )
    saved = tmp_path / "saved.json"
    saved.write_text(to_json(wide_report()))
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    other = subprocess.run(
        [sys.executable, "-c", script, saved], env=environment, capture_output=True, check=True
    )
    assert other.stdout == render_html(wide_report()).encode()


def test_every_template_is_declared_for_the_wheel():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    patterns = project["tool"]["setuptools"]["package-data"]["theorycheck.report.html"]
    package = Path(page.__file__).parent
    assert {file for each in patterns for file in package.glob(each)} == set(
        (package / "templates").iterdir()
    )
