"""The tables that several formats have."""

import math
from collections.abc import Iterator, Sequence

from theorycheck.account.account import Adverse
from theorycheck.account.words import Math, Sentence, say, slack
from theorycheck.report import coverage, wording
from theorycheck.report.model import (
    AssumptionResult,
    CheckResult,
    ClaimResult,
    ItemResult,
    Report,
    SettingResult,
)
from theorycheck.report.parts import Badge, Displayed, Link, Part, Sheet, link_to, plain, separated, trimmed

_OMISSIONS = {
    "Errors": "These checks crashed. That says nothing about the paper.",
    "Not encoded": "The suite has these claims, and no check of their statements.",
    "Inconclusive": "These ran, and the evidence does not decide them.",
    "Skipped": "These did not run.",
    "Recorded elsewhere": "These did not run here, and do not count. A saved run has their results.",
    "Vacuous": "These bounds are too loose to have failed where they were tried.",
    "Passes with a caveat": "Each stands only with what is said beside it.",
    "Outside the assumption": "These are context, and count neither for nor against their claim.",
    "Lines of proofs": "No step covers these. Displayed lines are numbered from 1 in each proof.",
    "Proofs": "Steps are checked one by one. How they fit together is not checked by machine.",
}


def statement(claim: ClaimResult) -> list[Part]:
    """Its verdict here, and those of its parts that were recorded elsewhere."""
    parts = (each for each in claim.checks if each.role == "statement")
    told = {plain(x): x for each in parts if (x := wording.recorded(each, measured=False))}
    return separated([wording.badge(claim), *told.values()], "; ")


def claims(report: Report) -> Sheet:
    rows: list[list[Part]] = [
        [
            link_to(claim.id),
            claim.title,
            statement(claim),
            wording.counts_in_role(claim, "statement"),
            claim.proof,
            wording.counts_in_role(claim, "step"),
            coverage.briefly(claim),
        ]
        for claim in report.claims
    ]
    headers = ["claim", "title", "statement", "its parts", "proof", "its steps", "its lines"]
    return trimmed(Sheet(headers, rows))


def standing_of(item: ItemResult) -> str:
    return slack(item.slack, applies=item.applies, holds=item.holds)


def regime(setting: SettingResult) -> str:
    if not setting.inside:
        return "outside"
    return "inside, no depth" if setting.depth is None else f"inside, depth {setting.depth}"


def _standing(item: ItemResult | None) -> Part:
    if item is None:
        return ""
    words = standing_of(item)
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
    rows.append(["regime", "", *map(regime, shown)])
    for key in dict.fromkeys(key for each in shown for key in each.exact):
        rows.append(["value of", Math(key), *(each.exact.get(key, "") for each in shown)])
    return Sheet(["item", "formula", *(x.name + f", depth {x.depth}" * bool(x.depth) for x in shown)], rows)


def key_to_settings(assumption: AssumptionResult) -> Sentence:
    here = ("Here ", Math(assumption.definitions), ". ") if assumption.definitions else ()
    return say(*here, "A factor is the large side over the small side.")


def versions(report: Report) -> list[tuple[str, str]]:
    run = {"suite": report.suite, "profile": report.profile, "seed": str(report.seed)}
    return [*run.items(), *report.constants.items(), *report.environment.items()]


def _unsettled(check: CheckResult) -> str:
    leaning = f"It leans {check.leans}." * bool(check.leans)
    found = f"Found: {check.account.brief}." if check.account.brief else check.summary
    return " ".join(filter(None, [found, leaning, wording.settled_by(check)]))


def _each_omission(report: Report) -> Iterator[tuple[str, str, Part]]:
    """Its kind, its id and the reason."""
    for crashed, reason in report.errors().items():
        yield "Errors", crashed, reason
    for claim in report.claims:
        if not wording.is_encoded(claim):
            yield "Not encoded", claim.id, "Nothing was run."
        elif not any(each.role == "step" for each in claim.checks):
            yield "Proofs", claim.id, "No step of a proof is encoded; the paper may give none."
        for each in claim.unchecked:
            yield "Lines of proofs", claim.id, f"{wording.lines(each.lines).capitalize()}: {each.reason}"
    for check in report.checks():
        if wording.record_of(check):
            yield "Recorded elsewhere", check.id, wording.not_run_here(check)
        elif check.verdict == "skipped":
            yield "Skipped", check.id, check.summary
        elif check.regime == "outside":
            yield "Outside the assumption", check.id, f"{check.verdict}: {check.account.brief}"
        elif check.verdict == "inconclusive":
            yield "Inconclusive", check.id, _unsettled(check)
        if check.vacuous:
            yield "Vacuous", check.id, check.account.brief
        if check.verdict == "pass" and check.account.caveats:
            yield "Passes with a caveat", check.id, check.account.reservation or check.summary


def omissions(report: Report) -> Iterator[tuple[str, str, Sheet]]:
    """What is unchecked or unsettled: each kind that occurs, its meaning, and a row for each reason."""
    found: dict[str, dict[str, tuple[Part, list[Link]]]] = {kind: {} for kind in _OMISSIONS}
    for kind, what, why in _each_omission(report):
        found[kind].setdefault(plain(why), (why, []))[1].append(link_to(what))
    for kind, meaning in _OMISSIONS.items():
        if reasons := found[kind].values():
            yield kind, meaning, Sheet(["what", "why"], [[separated(links), why] for why, links in reasons])
