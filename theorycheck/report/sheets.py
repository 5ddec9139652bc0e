"""The tables that several formats have."""

import math
from collections.abc import Mapping, Sequence

from theorycheck.account.account import Adverse
from theorycheck.account.words import Math, Sentence, say
from theorycheck.report import wording
from theorycheck.report.model import AssumptionResult, ItemResult, Report, SettingResult
from theorycheck.report.parts import Badge, Displayed, Link, Part, Sheet, link_to, trimmed


def headlines(report: Report, pictures: Mapping[str, str] = {}) -> Sheet:
    """`pictures` has something to link to, by the id of a check."""
    checks = {check.id: check for check in report.checks()}
    rows: list[list[Part]] = []
    for row in report.headlines:
        picture: Part = [" (", Link(pictures[row.check], "picture"), ")"] if row.check in pictures else ""
        verdict = wording.badge(checks.get(row.check, row))
        rows.append(
            [Link(row.check, row.title), row.claimed, [row.measured, picture], row.regime or "", verdict]
        )
    return trimmed(Sheet(["headline", "claimed", "measured", "regime", "verdict"], rows))


def claims(report: Report, *, coverage: bool = True) -> Sheet:
    rows: list[list[Part]] = [
        [
            link_to(claim.id),
            claim.title,
            wording.badge(claim),
            wording.counts_in_role(claim, "statement"),
            claim.proof,
            wording.counts_in_role(claim, "step"),
            f"{claim.displays_covered} of {claim.displays}" if coverage and claim.displays else "",
        ]
        for claim in report.claims
    ]
    return trimmed(
        Sheet(["claim", "title", "statement", "its parts", "proof", "its steps", "lines covered"], rows)
    )


def _standing(item: ItemResult | None) -> Part:
    if item is None:
        return ""
    words = wording.item(item)
    if item.applies and not item.holds:
        return Adverse(words)
    return Badge(words, "good") if item.applies and not math.isnan(item.slack) else words


def settings(shown: Sequence[SettingResult]) -> Sheet:
    """A column for each: how it stands with each item of the assumption, and then its values."""
    held = [{item.id: item for item in each.items} for each in shown]
    items = {item.id: item for each in shown for item in each.items}
    rows: list[list[Part]] = [
        [key, Displayed(item.formula, item.typeset), *(_standing(each.get(key)) for each in held)]
        for key, item in items.items()
    ]
    rows.append(["regime", "", *map(wording.regime, shown)])
    for key in dict.fromkeys(key for each in shown for key in each.exact):
        rows.append(["value of", Math(key), *(each.exact.get(key, "") for each in shown)])
    return Sheet(["item", "formula", *(x.name + f", depth {x.depth}" * bool(x.depth) for x in shown)], rows)


def key_to_settings(assumption: AssumptionResult) -> Sentence:
    here = ("Here ", Math(assumption.definitions), ". ") if assumption.definitions else ()
    return say(*here, "A factor is the large side over the small side.")


def versions(report: Report) -> list[tuple[str, str]]:
    run = {"suite": report.suite, "profile": report.profile, "seed": str(report.seed)}
    return [*run.items(), *report.constants.items(), *report.environment.items()]
