"""A text with several fair readings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from pydantic import SerializeAsAny

from theorycheck.account.account import Account, Section
from theorycheck.account.picture import Picture, merged
from theorycheck.account.words import listing
from theorycheck.checks.check import Asking, Check, Context, Datum, Evidence, Judgement, together
from theorycheck.checks.phrased import Phrased, phrase_of
from theorycheck.checks.rules.ruling import all_settled_by, any_of
from theorycheck.checks.sampling.scope import judged
from theorycheck.errors import InputError
from theorycheck.terms.formula import Relation
from theorycheck.terms.printing.phrase import NewLine, Phrase, joined
from theorycheck.verdicts import Verdict


class Read(Datum):
    reading: str
    verdict: Verdict
    summary: str
    evidence: SerializeAsAny[Evidence]

    def account(self, whole: Judgement) -> Account:
        return replace(whole, verdict=self.verdict, summary=self.summary, evidence=self.evidence).account()


def _pictures(pairs: Sequence[tuple[Read, Account]]) -> Iterator[Picture]:
    """A lone picture may show runs that other readings share, so it bears no reading's verdict."""
    drawn = [(each, picture) for each, told in pairs for picture in told.pictures]
    for each, picture in drawn:
        caption = [*picture.caption, "It fails only if every reading does."]
        if len(drawn) == 1:
            yield replace(picture, caption=[f"These are the runs of reading {each.reading}.", *caption])
            continue
        name = f"reading {each.reading} [{each.verdict}]"
        rows = [[replace(x, title=f"{name}\n{x.title}".strip()) for x in row] for row in picture.rows]
        yield replace(picture, rows=rows, caption=caption)


class AllRead(Evidence):
    shape = "readings"

    readings: Sequence[Read]

    def after(self, holders: dict[str, str], check: str) -> Self:
        return self.but(readings=[x.but(evidence=x.evidence.after(holders, check)) for x in self.readings])

    def account(self, judgement: Judgement) -> Account:
        """That of the first reading with the check's verdict, with the details and pictures of them all."""
        pairs = [(each, each.account(judgement)) for each in self.readings]
        _, first = min(pairs, key=lambda pair: pair[0].verdict != judgement.verdict)
        witness = [*first.witness]
        if judgement.verdict == "fail" and (first.place or witness):
            all_fail = f"That is for one reading of the text, and all {len(pairs)} that we tried fail."
            witness = [*(witness or [judgement.summary]), all_fail]
        decisive = first.decisive
        if decisive and judgement.verdict == "fail":
            decisive = f"{decisive.removesuffix('.')}; other readings fail too."
        failed = [each.reading for each in self.readings if each.verdict == "fail"]
        kinder = judgement.verdict == "pass" and bool(failed)
        return replace(
            first,
            caveats=[*first.caveats, *["kinder reading"] * kinder],
            reservation=f"It fails when read as {listing(failed)}." if kinder else first.reservation,
            decisive=decisive,
            witness=witness,
            sections=[
                section
                for each, told in pairs
                for section in (Section(f"Read as {each.reading}: {each.verdict}"), *told.sections)
            ],
            pictures=merged(_pictures(pairs)),
        )


@dataclass(frozen=True, eq=False)
class Readings(Phrased):
    """A text with several `readings`, which fails only if all do. Each is a check, whose id names it."""

    readings: Sequence[Check]

    def __post_init__(self) -> None:
        if len(self.readings) < 2:
            raise InputError(f"{self.id} needs two or more readings")

    def phrase(self) -> Phrase:
        return joined(NewLine(), ([f"[{each.id}] ", *phrase_of(each)] for each in self.readings))

    def declared(self, evidence: Evidence) -> Sequence[Relation]:
        pairs = zip(self.readings, evidence.readings if isinstance(evidence, AllRead) else (), strict=False)
        passed = (reading.declared(each.evidence) for reading, each in pairs if each.verdict == "pass")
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
        read = [
            Read(reading=reading.id, verdict=each.verdict, summary=each.summary, evidence=each.evidence)
            for reading, each in pairs
        ]
        return replace(
            deciding,
            verdict=verdict,
            summary="\n".join(f"[{reading.id}: {each.verdict}] {each.summary}" for reading, each in pairs),
            regime=None if deciding.regime == "outside" and not outside else deciding.regime,
            settled_by=all_settled_by(each.settled_by for each in judgements)
            or "runs inside the assumption for every reading",
            evidence=AllRead(readings=read),
        )
