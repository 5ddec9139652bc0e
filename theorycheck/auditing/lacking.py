"""The verdict of a check that needs a library which is not installed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from theorycheck.auditing.suite.claim import Entry
from theorycheck.checks.check import Evidence, Judgement
from theorycheck.missing import not_installed


class Lacking(Evidence):
    shape = "missing-library"

    library: str


def skipped_for(library: str, opening: str = "Needs") -> Judgement:
    summary, measured = f"{opening} {not_installed(library)}.", f"not run: needs {library}"
    return Judgement("skipped", summary, measured=measured, evidence=Lacking(library=library))


def lacked_by(judgements: Iterable[Judgement]) -> list[str]:
    return sorted({each.evidence.library for each in judgements if isinstance(each.evidence, Lacking)})


def with_repairs_in_mind(entries: Sequence[Entry], found: Mapping[str, Judgement]) -> dict[str, Judgement]:
    """A failure whose repair could not be tried is skipped too, or a slip would be taken for worse."""
    by_id = {each.id: each for each in entries}

    def of_repairs(entry: Entry) -> Iterator[Judgement]:
        names = (entry.sibling(each.id) for each in entry.check.repairs)
        return (final(by_id[name]) for name in names if name in by_id)

    def final(entry: Entry) -> Judgement:
        judgement = found[entry.id]
        counts = judgement.verdict == "fail" and judgement.regime != "outside"
        lacked = lacked_by(of_repairs(entry)) if counts else []
        return skipped_for(lacked[0], "Its repair needs") if lacked else judgement

    return {each.id: final(each) for each in entries}
