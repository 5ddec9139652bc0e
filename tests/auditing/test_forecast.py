import json

import pytest
from toys import n, report_on, setting, suite_of, x

from theorycheck import Claim, Constant, Inequality, Options, Probe, first, for_all
from theorycheck.auditing.forecast import forecast
from theorycheck.cli.main import main
from theorycheck.report.forecast import duration, render_forecast
from theorycheck.runs.workers import pilot

QUICK = Options(profile="quick", jobs=1)


def ramp(t, n, **_):
    return {"x": t / n}


def test_it_counts_what_the_audit_then_runs_and_stores_nothing(store):
    c = Constant("c", "ours", calibrate=x.at(4))
    claim = Claim(
        "thm",
        "A toy",
        statement=[
            Probe("a", x.at(3) <= c, on=setting(ramp)),
            Probe("b", x.at(3) <= 1, on=setting(ramp, 9)),
            Probe("c", x.at(3) <= 1, on=setting(ramp, 10), needs="full"),
        ],
        steps=[Inequality("step", n**2 >= n)],
    )
    before = forecast(suite_of(claim), (), QUICK)
    assert not list(store.rglob("*.entry"))
    totals = []
    report_on(claim, progress=lambda done, total: totals.extend([total] * (done == 0)))
    assert (before.runs, before.stored_runs, before.solver_problems) == (sum(totals), 0, 1)
    assert (before.claims[0].checks, before.claims[0].skipped, before.claims[0].runs) == (4, 1, 4 + 19 + 19)
    after = forecast(suite_of(claim), (), QUICK)
    assert (after.runs, after.stored_runs, after.solver_problems) == (0, sum(totals), 0)


@pytest.fixture
def clock(monkeypatch):
    """A millisecond passes with each step of `ticking`."""
    now = [0.0]
    monkeypatch.setattr(pilot, "time", type("Clock", (), {"perf_counter": lambda: now[0]}))

    def ticking(t, n, **_):
        now[0] += 1e-3
        return {"x": t / n}

    return ticking


def seconds(*checks):
    found = forecast(suite_of(Claim("thm", "A toy", statement=checks)), (), QUICK)
    return found.seconds / 19


def test_a_long_run_is_estimated_from_its_start(clock):
    check = Probe("a", for_all(x >= 0, during=(0, 10**6)), on=setting(clock), horizon=10**6)
    assert seconds(check) == pytest.approx(1000, rel=0.01)


def test_a_loose_horizon_is_not_taken_for_the_length_of_a_run(clock):
    assert seconds(Probe("a", x.at(5000) >= 0, on=setting(clock), horizon=10**9)) < 6


def test_a_run_that_waits_for_an_event_is_said_to_be_a_guess(clock):
    soon, late = (
        Probe("a", first(x >= 1) >= 0, on=setting(clock, size), horizon=10**12) for size in (10, 100_000)
    )
    found = [forecast(suite_of(Claim("thm", "", statement=[each])), (), QUICK) for each in (soon, late)]
    assert [each.open_ended_runs for each in found] == [0, 19]
    assert ["may take far longer" in " ".join(render_forecast(each).split()) for each in found] == [0, 1]
    assert found[1].seconds / 19 == pytest.approx(pilot.WAIT, rel=0.1)


@pytest.mark.parametrize(
    ("count", "text"),
    [(0.2, "1 second"), (97, "97 seconds"), (370, "6 minutes"), (7000, "120 minutes"), (3e7, "350 days")],
)
def test_a_duration_claims_two_digits_at_most(count, text):
    assert duration(count) == text


def test_the_command_writes_no_report(tmp_path, capsys):
    words = ["report", "lem-b.3", "--profile", "quick", "--jobs", "1", "--dry-run"]
    assert main([*words, "-o", str(tmp_path / "report.json")]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["runs"] >= 19
    assert not (tmp_path / "report.json").exists()
