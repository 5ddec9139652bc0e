"""The schema, and saved reports that are damaged."""

import json
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from pages import wide_report, with_evidence
from toys import family, large_n, suite_of, x

from theorycheck import Claim, InputError, Options, Probe, Readings, audit
from theorycheck.auditing.saved import read_report
from theorycheck.cli.main import main
from theorycheck.report.markdown import render_markdown
from theorycheck.report.model import Report, to_json
from theorycheck.report.review import render_findings
from theorycheck.report.schema import schema_text

ROOT = Path(__file__).parents[2]
VALIDATOR = Draft202012Validator(json.loads(schema_text()))


@cache
def toy_json():
    on = family(lambda **_: {"x": 1})
    either = Readings("either", [Probe(name, x.at(0) <= 0, on=on) for name in "pq"])
    lemma = Claim("a", "", assumes=large_n, statement=[Probe("part", x.at(0) <= 0, on=on), either])
    suite = suite_of(lemma, Claim("b", "", uses=["a"]), assumption=large_n, settings=[on])
    return to_json(audit(suite, options=Options(profile="quick", jobs=1)))


@pytest.fixture
def saved():
    return json.loads(toy_json())


def test_the_published_schema_is_that_of_the_model():
    Draft202012Validator.check_schema(VALIDATOR.schema)
    published = json.loads((ROOT / "theorycheck" / "report" / "report.schema.json").read_text())
    assert published == VALIDATOR.schema, "write it again with python -m theorycheck.report.schema"


def test_a_report_with_formulas_tables_and_pictures_meets_the_schema():
    VALIDATOR.validate(json.loads(to_json(wide_report())))


def test_the_schema_takes_an_infinity_and_refuses_what_is_no_report(saved):
    saved["assumption"]["settings"][0]["items"][0]["slack"] = "inf"
    VALIDATOR.validate(saved)
    assert not VALIDATOR.is_valid({key: part for key, part in saved.items() if key != "schema"})
    saved["claims"][0]["checks"][0]["verdict"] = "maybe"
    assert not VALIDATOR.is_valid(saved)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# Audit", "not JSON"),
        ("[]", "no schema"),
        ('{"schema": true}', "no schema"),
        ('{"schema": 2}', "upgrade"),
        ('{"schema": 1}', "damaged at"),
    ],
)
def test_a_file_that_is_no_report_is_refused(tmp_path, content, message):
    (tmp_path / "saved.json").write_text(content)
    with pytest.raises(InputError, match=message):
        read_report(tmp_path / "saved.json")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda a, b: b.update(id="a"), "'a' is used twice"),
        (lambda a, b: a["checks"][1].update(id="a/part"), "'a/part' is used twice"),
        (lambda a, b: a["checks"][1].update(id="b/either"), "listed under the claim 'a'"),
        (lambda a, b: a.update(uses=["b/any"]), "cycle"),
    ],
)
def test_a_report_that_contradicts_itself_is_refused(tmp_path, saved, damage, message):
    damage(*saved["claims"])
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    with pytest.raises(InputError, match=message):
        read_report(tmp_path / "saved.json")


def test_ids_that_name_nothing_are_shown_as_text(tmp_path, saved, capsys):
    a, b = saved["claims"]
    b["uses"], saved["main_results"] = ["gone/part"], ["gone"]
    a["checks"][0] |= {"finding": "gone/root", "repairs": "a/part"}
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    assert main(["report", "--from", str(tmp_path / "saved.json")]) == 0
    assert "Uses gone/part." in capsys.readouterr().out


def places(part):
    """Each container within `part`, with each of its keys."""
    keys = (
        list(part) if isinstance(part, dict) else range(min(len(part), 1)) if isinstance(part, list) else ()
    )
    for key in keys:
        yield part, key
        if key not in ("trace", "parameters"):
            yield from places(part[key])


@pytest.mark.parametrize("number", [0, 1])
def test_evidence_of_the_wrong_type_anywhere_still_gives_the_finding(saved, number):
    check = saved["claims"][0]["checks"][number]
    saved["claims"][0]["checks"] = [check | {"account": {}, "evidence": {}}]
    bare, spots = Report.model_validate(saved), list(places(check["evidence"]))
    assert len(spots) > 20
    for container, key in spots:
        sound = container[key]
        for container[key] in (None, "text", "nan", [1], {}):
            report = with_evidence(bare, check["evidence"])
            assert "1. a: false as printed" in render_markdown(report)
            assert "(1) a: false as printed" in render_findings(report)
        container[key] = sound


def test_a_damaged_account_is_refused(tmp_path, saved):
    (picture,) = saved["claims"][0]["checks"][0]["account"]["pictures"]
    picture["rows"][0][0]["series"][-1]["ys"].pop()
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    with pytest.raises(InputError, match=r"damaged at claims\.0\.checks\.0\.account\.pictures"):
        read_report(tmp_path / "saved.json")
