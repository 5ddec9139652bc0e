"""A check or a claim, as `explain` prints it."""

import re
from collections.abc import Iterator, Sequence

from theorycheck.report import wording
from theorycheck.report.colour import Tinted
from theorycheck.report.columns import WIDTH, command, table, wrap
from theorycheck.report.details import details, section
from theorycheck.report.model import CheckResult, ClaimResult

RULE = f"\n{'-' * WIDTH}\n"


def _clauses(formula: str) -> Iterator[tuple[str, str]]:
    """Each relation, hypothesis and definition, after the word that governs it."""
    for line in formula.splitlines():
        first, *rest = re.split(r", (given|where|declared|with(?= probability [<>]| change)) ", line)
        yield "", first
        for word, listed in zip(rest[::2], rest[1::2], strict=True):
            yield from ((word, each) for each in listed.split("; "))


def _formula(label: str, clauses: Sequence[tuple[str, str]]) -> list[list[str]]:
    words = [word for word, _ in clauses]
    return [
        [label if k == 0 else word.rjust(len(label)) * (word != words[k - 1]), text]
        for k, (word, text) in enumerate(clauses)
    ]


def _formulas(check: CheckResult, repairs: Sequence[CheckResult]) -> str:
    """A repair stands under the printed form, column for column, without the definitions that they share."""
    printed = list(_clauses(check.formula))
    rows = _formula("printed:" if repairs else "formula:", printed)
    for repair in repairs:
        own = [each for each in _clauses(repair.formula) if each[0] != "where" or each not in printed]
        verdict = Tinted(f"({repair.id}: {wording.with_reach(repair)})", repair.verdict)
        rows += [["", ""], *_formula("repaired:", own), ["", verdict]]
    return table([], rows, indent=2, fit=True)


def explained_check(check: CheckResult, repairs: Sequence[CheckResult], *, in_full: bool) -> str:
    facts = [
        f"repair of {check.repairs}" if check.repairs else check.role,
        wording.place(check),
        check.basis and f"by {check.basis}",
        check.regime and f"{check.regime} the assumption",
        check.finding not in (None, check.id) and f"same cause as {check.finding}",
    ]
    heading = wrap(Tinted(f"{check.id}: {wording.with_reach(check)}", check.verdict))
    blocks = [heading + "\n" + wrap("; ".join(each for each in facts if each), 2), _formulas(check, repairs)]
    blocks += [wrap(text, 2) for text in (check.summary, wording.settled_by(check), check.note) if text]
    replay = command(check.replay, 2)
    blocks += [*details(check.evidence), section("Replay", replay)] if in_full else [replay]
    return "\n\n".join(filter(None, blocks)) + "\n"


def explained_checks(checks: Sequence[CheckResult], *, in_full: bool) -> list[str]:
    return [
        explained_check(check, [each for each in checks if each.repairs == check.id], in_full=in_full)
        for check in checks
    ]


def explained_claim(claim: ClaimResult) -> str:
    lines = [
        Tinted(f"{claim.id}: {claim.title}", "heading"),
        f"Statement: {wording.with_reach(claim)}; its parts: {wording.counts_in_role(claim, 'statement')}.",
        f"Proof: {claim.proof}; its steps: {wording.counts_in_role(claim, 'step')}.",
        wording.coverage([claim]),
        *(f"Unchecked, {wording.lines(each.lines)}: {each.reason}" for each in claim.unchecked),
        f"Uses: {', '.join(claim.uses)}." if claim.uses else "",
        *(f"{name}: {reason}" for name, reason in claim.crashed_uses.items()),
        claim.note,
    ]
    heading = "\n".join(map(wrap, filter(None, lines))) + "\n"
    return RULE.join([heading, *explained_checks(claim.checks, in_full=False)])
