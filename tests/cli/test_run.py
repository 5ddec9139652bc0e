import json
from dataclasses import dataclass

import numpy as np
import pytest
from scipy import stats
from toys import Toy, n, steps, x

from theorycheck import Parameter, Setting, Suite
from theorycheck.cli.main import main
from theorycheck.report.pictures import painting

size = Parameter("size")


@dataclass(frozen=True)
class Fragile(Toy):
    """The first `n - 1` seeds diverge."""

    observe: None = None
    parameters = ("n", "size")

    def run(self, values, seed, series):
        def observe(t, n, seed):
            return {"x": t * float(values["size"]) + seed**2}

        return Toy(observe, diverges_at=2 if seed < values["n"] - 1 else None).run(values, seed, series)


@pytest.fixture
def run(monkeypatch, capsys):
    on = Setting("toy", Fragile(), {n: 1, size: 1, steps: 3})
    suite = Suite("toy", "", claims=[], parameters=[n, size, steps], settings=[on], outputs={"x": x})
    monkeypatch.setattr("theorycheck.auditing.suite.loading.load_suite", lambda name: suite)

    def call(words, *more):
        return main(["run", "toy", "--jobs", "1", *words.split(), *map(str, more)]), *capsys.readouterr()

    return call


@pytest.fixture
def plotted(run, monkeypatch, tmp_path):
    pictures, paint = [], painting.paint
    monkeypatch.setattr(painting, "paint", lambda each, *rest: pictures.append(each) or paint(each, *rest))

    def call(words, name):
        assert run(words, "--plot", tmp_path / name)[0] == 0
        return pictures[-1], (tmp_path / name).read_bytes()

    return call


def test_the_summary_counts_diverged_runs_and_leaves_them_out(run):
    result = json.loads(run("--set n=1,2,4,5 --seeds 4 --json")[1])
    assert len(result["runs"]) == 16
    assert [(each["ok"], each["diverged"]) for each in result["summary"]] == [(4, 0), (3, 1), (1, 3), (0, 4)]
    _, some, one, none = (each["x"] for each in result["summary"])
    low, high = stats.t.interval(0.95, 2, np.mean([4, 7, 12]), stats.sem([4, 7, 12]))
    assert some == pytest.approx({"mean": 23 / 3, "low": low, "high": high})
    assert (one, none["mean"]) == ({"mean": 12, "low": "-inf", "high": "inf"}, "nan")
    table = " ".join(run("--set n=1,2,4,5 --seeds 4")[1].split())
    assert "2 7.667 ± 10 3 ok, 1 diverged 4 12 1 ok, 3 diverged 5 - 4 diverged" in table
    assert "Only the runs that are ok are averaged" in table


def test_curves_are_of_the_runs_that_finished_and_say_so(plotted):
    picture, file = plotted("--set size=1,2 --set n=2,9 --seeds 3", "curves.PNG")
    assert file.startswith(b"\x89PNG")
    some, none = picture.rows[1][0].series
    assert (some.name, some.xs, some.ys, none.ys) == ("n = 2", (1, 2, 3), (4.5, 6.5, 8.5), ())
    assert "1 diverged at size = 1, n = 2" in " ".join(picture.caption)


def test_two_long_sweeps_make_a_heat_map_which_is_the_same_each_time(plotted):
    words = "--set size=1,2,3 --set n=1,2,3 --seeds 2"
    picture, file = plotted(words, "map.svg")
    assert [(row[2].mean, row[2].remark) for row in picture.rows[0][0].tiles[:2]] == [
        (9.5, ""),
        (10, "1 diverged"),
    ]
    assert b">2 diverged<" in file
    assert plotted(words, "map.svg")[1] == file


def test_one_long_sweep_is_drawn_against_its_parameter(plotted):
    picture, file = plotted("--set size=7,6,5,4,3,2,1", "line.pdf")
    assert (file[:4], b"CreationDate" in file) == (b"%PDF", False)
    assert picture.rows[0][0].series[0].ys == tuple(3 * k for k in range(1, 8))
    assert "no interval" in " ".join(picture.caption)


@pytest.mark.parametrize(
    ("words", "name", "message"),
    [
        ("", "plot.jpg", "must end in .png, .svg or .pdf"),
        ("", "missing/plot.png", "cannot write"),
        (f"--set size={','.join(map(str, range(1, 40)))}", "plot.png", "room for 30 values of size"),
    ],
)
def test_a_plot_that_cannot_be_made_is_refused_before_training(run, tmp_path, store, words, name, message):
    status, _, errors = run(words, "--plot", tmp_path / name)
    assert (status, message in errors, list(store.glob("runs/*"))) == (2, True, [])
