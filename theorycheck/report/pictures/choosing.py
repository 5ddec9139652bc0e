"""Which pictures a report shows. Evidence that cannot be drawn gets a warning, and costs nothing else."""

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from theorycheck.account.picture import Picture
from theorycheck.checks.figures.boundary_picture import boundary_picture
from theorycheck.checks.figures.experiment_picture import experiment_picture, is_experiment
from theorycheck.report import wording
from theorycheck.report.model import CheckResult, ClaimResult, Report
from theorycheck.report.pictures.evidence import bodies, check_picture
from theorycheck.report.pictures.labels import Evidence

_log = logging.getLogger("theorycheck")

_FEW_CHECKS = 20
"""A report with no more checks on runs than this has room to draw them all."""
_DAMAGE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


def _unless_damaged(name: str, make: Callable[[], Picture | None]) -> Picture | None:
    try:
        return make()
    except _DAMAGE as error:
        _log.warning("the evidence of %s cannot be drawn: %r", name, error)
        return None


def _bodies(check: CheckResult) -> list[Evidence]:
    try:
        return [body for _, body in bodies(check.evidence)]
    except _DAMAGE:
        # Drawing the check meets the same damage, and warns of it.
        return [check.evidence]


def _boundaries(title: str, checks: Sequence[CheckResult]) -> Picture | None:
    found = [(check, body) for check in checks for body in _bodies(check) if "boundary" in body]
    outside = all(check.regime == "outside" for check, _ in found)
    title += " [these runs are outside the assumption]" * outside
    return boundary_picture(title, [body for _, body in found]) if found else None


def _says_it_better(check: CheckResult) -> bool:
    """A slope and a drift are shapes. Of the rest, it is the failures that matter that must be seen."""
    shaped = any("ladders" in body or "drift" in body for body in _bodies(check))
    return shaped or check.impact in ("gap", "result")


def _wanted(claim: ClaimResult, also: Collection[str]) -> Iterator[tuple[str, Callable[[], Picture | None]]]:
    title = f"{claim.id}: {claim.title}"
    # A title may state the claim, and a picture is passed around without its table.
    judged = f"{title} [{wording.verdict(claim)}]"
    seen = []
    for check in claim.checks:
        for body in filter(is_experiment, _bodies(check)):
            if (runs := (body["runs"], body.get("curves"))) not in seen:
                seen.append(runs)
                yield check.id, partial(experiment_picture, judged, body, check.formula)
        if check.id in also or _says_it_better(check):
            yield check.id, partial(check_picture, check)
    yield f"{claim.id}/boundary", partial(_boundaries, title, claim.checks)


def pictures_of(claim: ClaimResult, also: Collection[str] = ()) -> Iterator[tuple[str, Picture]]:
    """Its experiments, boundaries, ladders, drifts and failures other than slips, and the checks in `also`.

    Each is named for its check, but for the one picture of all the claim's boundaries.
    """
    for name, make in _wanted(claim, also):
        if picture := _unless_damaged(name, make):
            yield name, picture


def pictures_in(report: Report) -> dict[str, list[tuple[str, Picture]]]:
    """`pictures_of` each claim, by its id, with the headlines. A small report, or one claim, draws all."""
    on_runs = [check.id for check in report.checks() if check.basis not in (None, "proof", "counterexample")]
    small = len(report.claims) == 1 or len(on_runs) <= _FEW_CHECKS
    also = set(on_runs) if small else {headline.check for headline in report.headlines}
    return {claim.id: list(pictures_of(claim, also)) for claim in report.claims}
