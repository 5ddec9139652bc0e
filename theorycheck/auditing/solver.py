"""The solver, with its answers kept in the store."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from pydantic import TypeAdapter

from theorycheck.digests import digest
from theorycheck.runs.store.fingerprint import Fingerprint, code_fingerprint
from theorycheck.runs.store.store import Store
from theorycheck.solvers.decision import STALLED, Decision
from theorycheck.terms.formula import Relation
from theorycheck.terms.printing.in_full import in_full

_DECISIONS = TypeAdapter(Decision)


@dataclass
class Solver:
    store: Store

    @cached_property
    def _fingerprint(self) -> Fingerprint:
        return code_fingerprint("theorycheck.solvers.decide")

    def _key(self, goal: Relation, given: Mapping[str, Relation]) -> str:
        hypotheses = (f"{name}: {in_full(relation)}" for name, relation in given.items())
        return f"decisions/{digest(self._fingerprint.digest, in_full(goal), *hypotheses)}"

    def stored(self, goal: Relation, given: Mapping[str, Relation]) -> Decision | None:
        found: Decision | None = self.store.get(self._key(goal, given), _DECISIONS.validate_python)
        return found

    def decide(self, goal: Relation, given: Mapping[str, Relation]) -> Decision:
        if stored := self.stored(goal, given):
            return stored
        from theorycheck.solvers.decide import decide

        decision = decide(goal, given)
        if decision != STALLED and not self._fingerprint.edited():
            data = _DECISIONS.dump_python(decision, mode="json")
            self.store.put(self._key(goal, given), data, self._fingerprint.code)
        return decision
