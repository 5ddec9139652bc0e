"""All that a report leaves unchecked or unsettled, and why."""

from collections.abc import Iterable
from dataclasses import dataclass

from theorycheck.report import wording
from theorycheck.report.model import CheckResult, Report
from theorycheck.report.parts import Link, Sheet, link_to, separated


@dataclass(frozen=True)
class Omissions:
    title: str
    about: str
    sheet: Sheet


def _by_reason(pairs: Iterable[tuple[str, str]]) -> Sheet:
    grouped: dict[str, list[Link]] = {}
    for what, why in pairs:
        grouped.setdefault(why, []).append(link_to(what))
    return Sheet(["what", "why"], [[separated(links), why] for why, links in grouped.items()])


def _unsettled(check: CheckResult) -> str:
    leaning = f"It leans {check.leans}." * bool(check.leans)
    found = f"Found: {check.account.brief}." if check.account.brief else check.summary
    return " ".join(filter(None, [found, leaning, wording.settled_by(check)]))


def omissions(report: Report) -> list[Omissions]:
    """Only the kinds that occur. Those that share a reason share a row."""
    checks = list(report.checks())
    counted = [each for each in checks if each.regime != "outside"]
    kinds = [
        ("Errors", "These checks crashed. That says nothing about the paper.", report.errors().items()),
        (
            "Not encoded",
            "The suite has these claims, and no check of their statements.",
            [(each.id, "Nothing was run.") for each in report.claims if not wording.is_encoded(each)],
        ),
        (
            "Inconclusive",
            "These ran, and the evidence does not decide them.",
            [(each.id, _unsettled(each)) for each in counted if each.verdict == "inconclusive"],
        ),
        (
            "Skipped",
            "These did not run.",
            [(each.id, each.summary) for each in checks if each.verdict == "skipped"],
        ),
        (
            "Vacuous",
            "These bounds are too loose to have failed where they were tried.",
            [(each.id, each.account.brief) for each in checks if each.vacuous],
        ),
        (
            "Passes with a caveat",
            "Each stands only with what is said beside it.",
            [
                (each.id, each.account.reservation or each.summary)
                for each in checks
                if each.verdict == "pass" and each.account.caveats
            ],
        ),
        (
            "Outside the assumption",
            "These are context, and count neither for nor against their claim.",
            [
                (each.id, f"{each.verdict}: {each.account.brief}")
                for each in checks
                if each.regime == "outside" and each.verdict != "skipped"
            ],
        ),
        (
            "Lines of proofs",
            "No step covers these. Displayed lines are numbered from 1 in each proof.",
            [
                (claim.id, f"{wording.lines(each.lines).capitalize()}: {each.reason}")
                for claim in report.claims
                for each in claim.unchecked
            ],
        ),
        (
            "Proofs",
            "Steps are checked one by one. How they fit together is not checked by machine.",
            [
                (claim.id, "No step of a proof is encoded; the paper may give none.")
                for claim in report.claims
                if wording.is_encoded(claim) and not any(each.role == "step" for each in claim.checks)
            ],
        ),
    ]
    return [Omissions(title, about, _by_reason(pairs)) for title, about, pairs in kinds if pairs]
