"""A check or a claim, as `explain` prints it."""

from collections.abc import Sequence

from theorycheck.account.account import Adverse, Section, Table
from theorycheck.account.words import Sentence
from theorycheck.report import wording
from theorycheck.report.colour import Tinted
from theorycheck.report.columns import WIDTH, command, section, table, wrap
from theorycheck.report.formulas import clauses
from theorycheck.report.model import CheckResult, ClaimResult, Clause
from theorycheck.report.parts import plain, trimmed

RULE = f"\n{'-' * WIDTH}\n"


def _formula(label: str, shown: Sequence[Clause]) -> list[list[str]]:
    return [
        [label if k == 0 else each.word.rjust(len(label)) * (each.word != shown[k - 1].word), each.text]
        for k, each in enumerate(shown)
    ]


def _formulas(check: CheckResult, repairs: Sequence[CheckResult]) -> str:
    """A repair stands under the printed form, column for column, without the definitions that they share."""
    rows = _formula("printed:" if repairs else "formula:", clauses(check))
    for repair in repairs:
        own = [each for each in clauses(repair) if each.word != "where" or each not in check.clauses]
        verdict = Tinted(f"({repair.id}: {wording.with_reach(repair)})", repair.verdict)
        rows += [["", ""], *_formula("repaired:", own), ["", verdict]]
    return table([], rows, indent=2, fit=True)


def _section(told: Section) -> str:
    blocks: list[str] = []
    for block in told.blocks:
        if isinstance(block, Table):
            headers, rows = trimmed(block)
            cells = [
                [Tinted(str(x), "fail") if isinstance(x, Adverse) else plain(x) for x in row] for row in rows
            ]
            blocks.append("\n" * bool(blocks) + table(headers, cells, indent=2, fit=True))
        else:
            blocks.append(wrap(str(block), 2 + (block.indent if isinstance(block, Sentence) else 0), hang=4))
    return section(told.title, *blocks)


def _explained_check(check: CheckResult, repairs: Sequence[CheckResult], *, in_full: bool) -> str:
    facts = [
        f"repair of {check.repairs}" if check.repairs else check.role,
        wording.place(check),
        *wording.grounds(check),
        check.finding not in (None, check.id) and f"same cause as {check.finding}",
    ]
    heading = wrap(Tinted(f"{check.id}: {wording.with_reach(check)}", check.verdict))
    blocks = [heading + "\n" + wrap("; ".join(each for each in facts if each), 2), _formulas(check, repairs)]
    blocks += [
        wrap(text, 2) for text in (str(wording.summary(check)), wording.settled_by(check), check.note) if text
    ]
    replay = command(check.replay, 2)
    blocks += [*map(_section, check.account.sections), section("Replay", replay)] if in_full else [replay]
    return "\n\n".join(filter(None, blocks)) + "\n"


def explained_checks(checks: Sequence[CheckResult], *, in_full: bool) -> list[str]:
    return [
        _explained_check(check, [each for each in checks if each.repairs == check.id], in_full=in_full)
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
