import json
import math
import re
from dataclasses import dataclass
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt
from scipy import stats
from toys import Toy, n, steps, suite_of, uniform, x

from theorycheck import (
    Boundary,
    Claim,
    Experiment,
    Gap,
    Options,
    Parameter,
    Readings,
    Report,
    Setting,
    Theta,
    audit,
    read_report,
    write_markdown,
)
from theorycheck.cli.main import main
from theorycheck.report.model import to_json
from theorycheck.report.pictures.choosing import pictures_of
from theorycheck.report.pictures.painting import paint

p, size = Parameter("p", between=(0, 1)), Parameter("size")
AWKWARD = "costs $5 or $\\frac{ [x](y) <b> 定理"


def truth(t, n, p, size, seed):
    return t * n * size * (1 + p) + uniform(seed) / 100


@dataclass(frozen=True)
class Product(Toy):
    observe: None = None
    parameters = ("n", "p", "size")

    def run(self, values, seed, series):
        given = {name: float(values[name]) for name in ("p", "size")}
        return Toy(lambda **known: {"x": truth(**known, **given)}).run(values, seed, series)


ON = Setting("toy", Product(), {n: 1, p: 1, size: 1, steps: 2})


def suite(title="A toy", **design):
    shared = Experiment(ON, control={p: 0}, treatment={p: 1}, outcomes={"x": x.at(steps)}, seeds=3, **design)
    return suite_of(Claim("fig", title, statement=[Gap(name, shared, effect=0) for name in ("a", "b")]))


def report_of(suite):
    return audit(suite, options=Options(profile="quick", jobs=1))


def picture_of(report):
    ((_, picture),) = pictures_of(report.claims[0])
    return picture


def images(markdown):
    tokens = [child for token in MarkdownIt().parse(markdown) for child in token.children or ()]
    return {
        unquote(token.attrs["src"]): "".join(part.content for part in token.children)
        for token in tokens
        if token.type == "image"
    }


def test_curves_get_a_row_for_each_value_left_out_and_are_stored_once():
    report = report_of(suite(curves={"x": x}, left_out={size: [1, 3]}, arms=("plain", "noisy")))
    picture = picture_of(report)
    assert [row[0].title for row in picture.rows] == ["size = 1", "size = 3"]
    assert {each.name: each.ys for each in picture.rows[1][0].series} == {
        "plain": pytest.approx([3, 6], abs=0.011),
        "noisy": pytest.approx([6, 12], abs=0.011),
    }
    assert "3 paired seeds" in picture.caption
    assert picture.caption.endswith(
        "plain has p = 0; noisy has p = 1. The values of size are our choice. Setting: n = 1, steps = 2."
    )
    second = report.claims[0].checks[1].evidence
    assert (second["runs_in"], {"runs", "curves"} & second.keys()) == ("fig/a", set())


def test_readings_that_share_an_experiment_hold_its_runs_once_and_get_one_picture():
    both = Readings("either", suite(curves={"x": x}).claims[0].statement)
    report = report_of(suite_of(Claim("fig", "", statement=[both])))
    assert to_json(report).count('"curves"') == 1
    assert picture_of(report).rows[0][0].series[0].xs == [1, 2]


def test_a_sweep_in_two_parameters_is_a_heat_map_in_ascending_order():
    ((control, treatment, gap),) = picture_of(report_of(suite(sweep={n: [10, 2, 1], size: [1, 3]}))).rows
    assert (control.xs, control.ys, control.quantity) == (["1", "2", "10"], ["1", "3"], treatment.quantity)
    assert [tile.mean for tile in treatment.tiles[1]] == pytest.approx([12, 24, 120], abs=0.01)
    assert [tile.mean for tile in gap.tiles[0]] == pytest.approx([2, 4, 20])


def test_a_report_from_before_arms_had_names_is_drawn_and_says_what_was_reduced():
    saved = json.loads(to_json(report_of(suite(left_out={size: [1, 3]}))))
    first, second = saved["claims"][0]["checks"]
    older = {key: first["evidence"][key] for key in ("cases", "parameters", "seeds", "runs")}
    data = {"name": "MNIST", "subset": True, "training_images": 9, "test_images": 4}
    first["evidence"] = second["evidence"] = older | {"reduced": True, "data": data}
    picture = picture_of(Report.model_validate(saved))
    control, treatment = picture.rows[0][0].series
    values = [truth(2, 1, 0, 3, seed) for seed in range(3)]
    assert (control.name, treatment.name, control.seeds[1]) == ("p = 0", "p = 1", pytest.approx(values))
    interval = stats.t.interval(0.95, 2, np.mean(values), stats.sem(values))
    assert (control.low[1], control.high[1]) == pytest.approx(interval)
    assert picture.title.endswith("(reduced run; subset of the data)")


def test_a_boundary_has_the_printed_slope_beside_the_fitted_one():
    search = {"level": 2, "of": size, "between": ("0.05", 2), "along": n, "rungs": [1, 2, 4, 8], "seeds": 2}
    checks = [
        Boundary(name, x.at(steps), Theta(n**-2), on=ON.but({p: 0}), **search | changes)
        for name, changes in {"found": {}, "lost": {"level": 1000}}.items()
    ]
    picture = picture_of(report_of(suite_of(Claim("fig", "", statement=checks))))
    ((found, lost),) = picture.rows
    slopes = {each.name: math.log(each.ys[-1] / each.ys[0], 8) for each in found.series}
    assert slopes == pytest.approx({"measured": -1, "fitted slope": -1, "printed slope": -2}, abs=0.06)
    assert "no fit: 8 of 8 searches" in lost.title
    assert paint(picture).startswith(b"\x89PNG")


def test_figures_are_linked_where_they_are_written_and_redraw_to_the_same_bytes(
    tmp_path, monkeypatch, capsys
):
    loaded = suite(AWKWARD, curves={AWKWARD: x})
    monkeypatch.setattr("theorycheck.auditing.suite.loading.load_suite", lambda name: loaded)
    assert main(["check", "--jobs", "1", "--save", str(tmp_path)]) == 0
    ((link, text),) = images((tmp_path / "report.md").read_text(encoding="utf-8")).items()
    assert text.startswith(f"fig: {AWKWARD} [inconclusive]. Curves")
    assert ElementTree.parse(tmp_path / link).findtext("{*}title") == f"fig: {AWKWARD} [inconclusive]"

    again = tmp_path / "elsewhere" / "my (new) report.md"
    write_markdown(read_report(tmp_path / "report.json"), again)
    (redrawn,) = images(again.read_text(encoding="utf-8"))
    assert (again.parent / redrawn).read_bytes() == (tmp_path / link).read_bytes()

    capsys.readouterr()
    assert main(["report", "--jobs", "1"]) == 0
    assert not images(capsys.readouterr().out)
    (tmp_path / "blocked-figures").touch()
    assert main(["report", "-o", str(tmp_path / "blocked.md")]) == 2
    assert "not a folder" in capsys.readouterr().err


def test_text_is_never_read_as_mathematics():
    svg = paint(picture_of(report_of(suite("from $a^2$ to $b$"))), "svg").decode()
    assert re.search(r">fig: from \$a\^2\$ to \$b\$ \[inconclusive\]<", svg)


def test_damaged_evidence_costs_its_figure_and_not_the_report(tmp_path, caplog):
    report = report_of(suite())
    report.claims[0].checks[0].evidence["runs"].pop()
    assert write_markdown(report, tmp_path / "report.md") == [tmp_path / "report.md"]
    assert "fig/a cannot be drawn" in caplog.text


def test_a_list_of_numbers_takes_one_line_of_json_and_text_is_left_alone():
    data = {"numbers": [1, -2.5e-9, math.nan], "text": ["[\n 1,\n 2\n]", "a  b"]}
    text = to_json(data)
    assert '[1, -2.5e-09, "nan"]' in text
    assert json.loads(text)["text"] == data["text"]
