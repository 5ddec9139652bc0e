"""A text with several fair readings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from theorycheck.checks.check import Asking, Check, Context, Judgement, together
from theorycheck.checks.phrased import Phrased, phrase_of
from theorycheck.checks.sampling import Undecidable, with_items
from theorycheck.checks.scope import with_scope
from theorycheck.errors import InputError
from theorycheck.probes.ruling import all_settled_by, any_of
from theorycheck.settings.cheapest import NoPoint
from theorycheck.terms.phrase import NewLine, Phrase, joined


def judged(check: Check, context: Context) -> Asking[Judgement]:
    """`check.judge`, with a check that cannot reach its rule reported as inconclusive."""
    try:
        return with_items((yield from with_scope(check.judge(context))), context)
    except (Undecidable, NoPoint) as reason:
        by = reason.by if isinstance(reason, Undecidable) else "a setting at which it can be run"
        return Judgement("inconclusive", f"No verdict: {reason}.", measured="nothing usable", settled_by=by)


@dataclass(frozen=True, eq=False)
class Readings(Phrased):
    """A text with several `readings`, which fails only if all do. Each is a check, whose id names it."""

    readings: Sequence[Check]

    def __post_init__(self) -> None:
        if len(self.readings) < 2:
            raise InputError(f"{self.id} needs two or more readings")

    def phrase(self) -> Phrase:
        return joined(NewLine(), ([f"[{each.id}] ", *phrase_of(each)] for each in self.readings))

    def declared(self, evidence: Mapping[str, Any]) -> Sequence[Any]:
        pairs = zip(self.readings, evidence.get("readings", ()), strict=False)
        passed = (reading.declared(each["evidence"]) for reading, each in pairs if each["verdict"] == "pass")
        return list(dict.fromkeys(relation for each in passed for relation in each))

    @property
    def trains(self) -> bool:
        return any(reading.trains for reading in self.readings)

    def profiles_needed(self) -> list[str]:
        return super().profiles_needed() + [name for each in self.readings for name in each.profiles_needed()]

    def judge(self, context: Context) -> Asking[Judgement]:
        judgements = yield from together([judged(reading, context) for reading in self.readings])
        outside = all(each.regime == "outside" for each in judgements)
        # Beside a reading inside the assumption, one outside is neither for nor against.
        verdict = any_of(
            "inconclusive" if each.regime == "outside" and not outside else each.verdict
            for each in judgements
        )
        deciding = min(judgements, key=lambda each: (each.verdict != verdict, each.leans != "pass"))
        pairs = list(zip(self.readings, judgements, strict=True))
        details = [
            {
                "reading": reading.id,
                "verdict": each.verdict,
                "summary": each.summary,
                "evidence": each.evidence,
            }
            for reading, each in pairs
        ]
        return replace(
            deciding,
            verdict=verdict,
            summary="\n".join(f"[{reading.id}: {each.verdict}] {each.summary}" for reading, each in pairs),
            regime=None if deciding.regime == "outside" and not outside else deciding.regime,
            settled_by=all_settled_by(each.settled_by for each in judgements)
            or "runs inside the assumption for every reading",
            evidence={"readings": details},
        )
