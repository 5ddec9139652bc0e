"""What `--dry-run` says."""

from dataclasses import dataclass

from theorycheck.account.words import counted
from theorycheck.report.columns import table, wrap


@dataclass(frozen=True, kw_only=True)
class ClaimForecast:
    """Claims share runs and problems, so theirs add up to more than the whole."""

    id: str
    checks: int
    skipped: int
    runs: int
    solver_problems: int


@dataclass(frozen=True, kw_only=True)
class Forecast:
    """`runs` and `solver_problems` are those that the store lacks."""

    profile: str
    seed: int
    jobs: int
    runs: int
    open_ended_runs: int
    """Those that wait for an event which their timed start did not reach. Their length is a guess."""
    stored_runs: int
    solver_problems: int
    cpu_seconds: float
    seconds: float
    claims: list[ClaimForecast]


def duration(seconds: float) -> str:
    """To two digits at most: the estimate is no better."""
    units = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
    unit = next((name for name, size in units.items() if seconds >= 2 * size), "second")
    count = max(round(float(f"{seconds / units[unit]:.2g}")), 1)
    return f"{count:,} {unit}{'s' * (count != 1)}"


def render_forecast(forecast: Forecast) -> str:
    rows = [
        [each.id, *(f"{count:,}" for count in (each.checks, each.skipped, each.runs, each.solver_problems))]
        for each in forecast.claims
    ]
    headers = ["claim", "checks", "skipped", "runs to make", "problems to solve"]
    text = f"Profile {forecast.profile}, seed {forecast.seed}. The store has {forecast.stored_runs:,} runs. "
    if forecast.runs or forecast.solver_problems:
        workers = f"{forecast.jobs} process{'es' * (forecast.jobs != 1)}"
        text += (
            f"The audit would make {forecast.runs:,} more, which claims share, and solve "
            f"{counted(forecast.solver_problems, 'problem')}, in about {duration(forecast.seconds)} with "
            f"{workers} on this machine. That is estimated from the start of one run at each setting, and a "
            "check that fails may ask for more."
        )
        if forecast.open_ended_runs:
            text += f" {forecast.open_ended_runs:,} of the runs wait for an event, and may take far longer."
    else:
        text += "Nothing would be trained or solved."
    return f"{table(headers, rows)}\n\n{wrap(text)}\n"
