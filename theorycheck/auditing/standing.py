"""From the verdicts of checks to the impact of each failure, and each claim's verdict and proof."""

import graphlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from theorycheck.auditing.suite.claim import Claim, Entry
from theorycheck.auditing.suite.suite import Suite
from theorycheck.checks.check import Judgement
from theorycheck.checks.rules.ruling import all_of
from theorycheck.verdicts import WORST_FIRST, Impact, Proof, Verdict


def _role(claim: Claim, role: str) -> list[Entry]:
    return [entry for entry in claim.entries() if entry.role == role]


def _brought_by(suite: Suite, name: str) -> Iterator[Entry]:
    """The statement that is used under `name`, and the steps of its proof."""
    used = suite.owner(name)
    yield from [suite.entry(name)] if "/" in name else _role(used, "statement")
    for step in _role(used, "step"):
        if "/" not in name or not step.check.supports or step.sibling(step.check.supports) == name:
            yield step


def rested_on(suite: Suite, claims: Iterable[Claim]) -> Iterator[Entry]:
    """What these claims use, at any depth."""
    seen, waiting = set(), [name for claim in claims for name in claim.uses]
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            waiting += suite.owner(name).uses
            yield from _brought_by(suite, name)


def impact_needs(suite: Suite, entry: Entry) -> Iterator[Entry]:
    """A check, and those that the impact of its failure depends on."""
    yield entry
    for repair in entry.check.repairs:
        yield from impact_needs(suite, suite.entry(entry.sibling(repair.id)))
    if entry.role == "step" and entry.check.supports:
        yield from impact_needs(suite, suite.entry(entry.sibling(entry.check.supports)))


@dataclass(frozen=True)
class Standing:
    suite: Suite
    judgements: Mapping[str, Judgement]

    def _counted(self, entry: Entry) -> Verdict:
        """A run outside the assumptions neither refutes nor supports."""
        judgement = self.judgements[entry.id]
        return "inconclusive" if judgement.regime == "outside" else judgement.verdict

    def _inside(self, entries: list[Entry]) -> list[Entry]:
        return [each for each in entries if self.judgements[each.id].regime != "outside"]

    def impact(self, entry: Entry) -> Impact | None:
        if self._counted(entry) != "fail":
            return None
        repairs = [self._counted(self.suite.entry(entry.sibling(each.id))) for each in entry.check.repairs]
        if all_of(repairs) == "pass" and not any(each.weaker for each in entry.check.repairs):
            return "slip"
        if entry.role == "statement":
            return "result"
        supported = entry.role == "step" and entry.check.supports
        below = supported and self.impact(self.suite.entry(entry.sibling(supported)))
        return "result" if below == "result" else "gap"

    def finding(self, entry: Entry) -> str | None:
        """The id of the root cause."""
        if not self.impact(entry):
            return None
        seen = set()
        while entry.id not in seen:
            seen.add(entry.id)
            entry = self.suite.entry(entry.sibling(entry.check.finding or entry.id))
        return entry.id

    def verdict(self, claim: Claim) -> Verdict:
        if not claim.statement:
            return "skipped"
        return all_of(self._counted(entry) for entry in self._inside(_role(claim, "statement")))

    def claim_impact(self, claim: Claim) -> Impact | None:
        impacts = {self.impact(entry) for entry in _role(claim, "statement")}
        return next((impact for impact in WORST_FIRST if impact in impacts), None)

    @cached_property
    def _shaky(self) -> dict[str, set[str]]:
        """By claim, the checks that it rests on and that failed, crashed or were not run.

        Each claim takes them over from those that it uses, so a long chain costs no more than its length.
        """
        suite, found = self.suite, dict[str, set[str]]()
        graph = suite.uses_graph()
        for name in graphlib.TopologicalSorter(graph).static_order():
            own = (each for used in suite.owner(name).uses for each in _brought_by(suite, used))
            judged = (each.id for each in own if each.id in self.judgements)
            found[name] = {x for x in judged if self.judgements[x].verdict in ("fail", "error", "skipped")}
            found[name].update(*(found[each] for each in graph[name]))
        return found

    def _shaky_uses(self, claim: Claim) -> list[Entry]:
        return list(map(self.suite.entry, sorted(self._shaky[claim.id])))

    def crashed_uses(self, claim: Claim) -> dict[str, str]:
        """What went wrong in each check that the claim rests on and that ended in an error."""
        used = {entry.id: self.judgements[entry.id] for entry in self._shaky_uses(claim)}
        return {name: each.summary for name, each in used.items() if each.verdict == "error"}

    def failed_uses(self, claim: Claim) -> dict[str, Impact]:
        """The impact of each failure that the claim rests on."""
        return {entry.id: impact for entry in self._shaky_uses(claim) if (impact := self.impact(entry))}

    def proof(self, claim: Claim) -> Proof:
        steps = _role(claim, "step")
        own = {self.impact(entry) for entry in steps} - {None}
        inherited = set(self.failed_uses(claim).values())
        if own - {"slip"}:
            return "broken"
        if inherited - {"slip"}:
            return "unsupported"
        # A check that was not run could be the one that breaks the proof.
        if any(self._counted(each) == "skipped" for each in (*steps, *self._shaky_uses(claim))):
            return "incomplete"
        if own or inherited:
            return "repaired"
        if self.crashed_uses(claim):
            return "incomplete"
        if not steps:
            return "unchecked"
        lemmas = (self.suite.owner(name) for name in claim.uses if "/" not in name)
        circular = any(self.judgements[each.id].circular for each in steps)
        if claim.unlisted or circular or not all(each.statement or each.steps for each in lemmas):
            return "incomplete"
        return "holds" if all_of(map(self._counted, self._inside(steps))) == "pass" else "incomplete"
