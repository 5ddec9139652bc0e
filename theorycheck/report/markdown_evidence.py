"""The evidence for each claim in Markdown: folded, and with each thing said once."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

from theorycheck.ids import claim_of
from theorycheck.report import wording
from theorycheck.report.findings import findings
from theorycheck.report.gfm import anchor, code, code_block, escape, folded, link
from theorycheck.report.model import CheckResult, ClaimResult, Report
from theorycheck.report.typed_evidence import evidence_of


class Image(NamedTuple):
    path: str
    """From the folder of the Markdown."""
    text: str


def _families(claim: ClaimResult) -> list[list[CheckResult]]:
    """Each check with the repairs that follow it."""
    families: list[list[CheckResult]] = []
    for check in claim.checks:
        if families and check.repairs in {each.id for each in families[-1]}:
            families[-1].append(check)
        else:
            families.append([check])
    return families


def _definitions(formula: str) -> list[str]:
    return (
        formula.partition(", where ")[2].split("; ") if ", where " in formula and "\n" not in formula else []
    )


def _shared_definitions(claim: ClaimResult) -> list[str]:
    """Those that several of its checks have, unless another gives the same name a different meaning."""
    uses = Counter(each for check in claim.checks for each in _definitions(check.formula))
    meanings = Counter(each.partition(" = ")[0] for each in uses)
    return [
        each for each in uses if uses[each] > 1 and " = " in each and meanings[each.partition(" = ")[0]] == 1
    ]


def _formula(check: CheckResult, shared: Sequence[str]) -> str:
    defined = _definitions(check.formula)
    if not defined:
        return check.formula
    own = [each for each in defined if each not in shared]
    return check.formula.partition(", where ")[0] + f",\nwhere {'; '.join(own)}" * bool(own)


@dataclass(frozen=True)
class EvidenceSection:
    report: Report
    images: Mapping[str, Sequence[Image]]
    """By the id of the check or the claim that they belong to."""
    abridged: bool = False
    """Whether what simply passes is only named."""

    def _stands_alone(self, family: Sequence[CheckResult]) -> bool:
        """Steps that simply pass share one fold."""
        headlines = {row.check for row in self.report.headlines}
        return any(
            (each.role == "statement" and not self.abridged)
            or wording.verdict(each) != "pass"
            or each.id in headlines
            for each in family
        )

    @cached_property
    def _anchors(self) -> dict[str, str]:
        anchors = {claim.id: claim.id for claim in self.report.claims}
        for claim in self.report.claims:
            for family in _families(claim):
                nearest = family[0].id if self._stands_alone(family) else claim.id
                anchors |= {check.id: nearest for check in family}
        return anchors

    @cached_property
    def _explained(self) -> set[str]:
        """The checks whose notes are given under the findings."""
        return {each.root.id for each in findings(self.report) if each.impact != "slip"}

    def link(self, name: str, text: str | None = None) -> str:
        """To the evidence of a check or a claim. It is plain text if that is not in the report."""
        text = text or (name if "/" in name else wording.name(name))
        return link(text, self._anchors[name]) if name in self._anchors else escape(text)

    def _pictures(self, name: str) -> Iterator[str]:
        for image in self.images.get(name, ()):
            yield f"![{escape(' '.join(image.text.split()))}]({quote(image.path)})"

    def _note(self, check: CheckResult, family: Sequence[CheckResult]) -> str:
        if check.id in self._explained and check.note:
            return f"See {link('the finding', f'finding-{check.finding or check.id}')}."
        # The note of a check that has a repair describes the failure that its author foresaw.
        foreseen = check.verdict == "pass" and any(each.repairs == check.id for each in family)
        return "" if foreseen or not check.note else f"Note: {escape(check.note)}"

    def _body(
        self, check: CheckResult, family: Sequence[CheckResult], shared: Sequence[str]
    ) -> Iterator[str]:
        yield code_block(_formula(check, shared))
        facts = [check.basis and f"by {check.basis}", check.regime and f"{check.regime} the assumption"]
        basis = f"({', '.join(filter(None, facts))})" * (any(facts) and facts != ["by proof", None])
        constants = evidence_of(check).constants.items()
        ours = [f"Our constant {name} = {each.value}: {each.why}." for name, each in constants]
        yield escape(" ".join(filter(None, [check.summary, basis, *ours])))
        yield self._note(check, family)
        if check.finding and check.finding != check.id:
            yield f"It has the same cause as {self.link(check.finding)}."
        if check.verdict not in ("pass", "skipped"):
            yield f"Replay: {code(check.replay)}"

    def _inline(
        self, check: CheckResult, family: Sequence[CheckResult], shared: Sequence[str]
    ) -> Iterator[str]:
        """A repair, or a step that passes. One that simply passes takes a single paragraph."""
        name = "Repair " * bool(check.repairs) + check.id.partition("/")[2]
        heading = f"**{escape(name)}: {wording.with_reach(check)}.** {escape(wording.place(check))}".strip()
        if wording.verdict(check) == "pass" and not evidence_of(check).constants:
            found = escape(check.measured if check.basis == "proof" and check.measured else check.summary)
            lines = [heading, f"{code(_formula(check, shared))} ({found})", self._note(check, family)]
            yield "<br>".join(filter(None, lines))
        else:
            yield heading
            yield from self._body(check, family, shared)
        yield from self._pictures(check.id)

    def _fold(self, family: Sequence[CheckResult], shared: Sequence[str]) -> Iterator[str]:
        check, *repairs = family
        shown = check.role == "statement" or check.id in {row.check for row in self.report.headlines}
        blocks = [*self._body(check, family, shared), *(() if shown else self._pictures(check.id))]
        blocks += [block for each in repairs for block in self._inline(each, family, shared)]
        about = f"{check.role} {check.id.partition('/')[2]}"
        yield anchor(check.id)
        yield folded(
            " · ".join(filter(None, [wording.with_reach(check), about, wording.place(check)])), blocks
        )
        yield from self._pictures(check.id) if shown else ()

    def _claim(self, claim: ClaimResult) -> Iterator[str]:
        yield anchor(claim.id)
        yield f"### {escape(': '.join(filter(None, [wording.name(claim.id), claim.title])))}"
        uses = ", ".join(self.link(name, name if "/" in name else None) for name in claim.uses)
        status = f"{code(claim.id)}. Statement: **{wording.with_reach(claim)}**. Proof: **{claim.proof}**."
        yield status + f" Uses {uses}." * bool(uses)
        yield escape(claim.note)
        own = {claim.id} | {name for name in self.images if claim_of(name) == claim.id}
        for name in sorted(own - {check.id for check in claim.checks}):
            yield from self._pictures(name)
        if shared := _shared_definitions(claim):
            yield folded("Definitions that its checks share", [code_block("\n".join(shared))])
        quiet = []
        for family in _families(claim):
            if self._stands_alone(family):
                yield from self._fold(family, shared)
            else:
                quiet.append(family)
        if quiet and self.abridged:
            yield f"These pass: {escape(', '.join(family[0].id for family in quiet))}."
            yield from (image for family in quiet for each in family for image in self._pictures(each.id))
        elif quiet:
            blocks = [
                block for family in quiet for each in family for block in self._inline(each, family, shared)
            ]
            yield folded(f"pass · {wording.counted(len(quiet), 'step')}", blocks)

    def blocks(self) -> Iterator[str]:
        yield "## Evidence"
        if first := next(self.report.checks(), None):
            command = code(first.replay.replace(first.id, "CLAIM/CHECK", 1))
            yield f"Open a row for its formula and its numbers. {command} replays any check."
        if self.abridged:
            yield "To keep this file small, checks that simply pass are only named. The JSON has the rest."
        for claim in self.report.claims:
            yield from self._claim(claim)
