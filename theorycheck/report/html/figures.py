"""Pictures as SVG, by the id of the claim or check that shows them."""

from dataclasses import dataclass

from markupsafe import Markup

from theorycheck.account.picture import Picture
from theorycheck.checks.figures.experiment_picture import is_experiment
from theorycheck.report.model import Report
from theorycheck.report.pictures.choosing import pictures_in
from theorycheck.report.pictures.vector import svg


@dataclass(frozen=True)
class Figure:
    picture: Picture
    drawing: Markup


def figures_in(report: Report) -> dict[str, list[Figure]]:
    """An experiment serves several checks, so its picture opens the claim."""
    alone = {check.id for check in report.checks() if not is_experiment(check.evidence)}
    figures: dict[str, list[Figure]] = {}
    for claim, pictures in pictures_in(report).items():
        for name, picture in pictures:
            figure = Figure(picture, Markup(svg(picture, captioned=False)))
            figures.setdefault(name if name in alone else claim, []).append(figure)
    return figures
