"""A finding as one short paragraph, for someone who has the paper and has never seen this tool."""

import re
from dataclasses import dataclass
from itertools import takewhile

from theorycheck.account.words import name
from theorycheck.ids import claim_of
from theorycheck.report.brevity import cut, fitted, length, sentences, stopped
from theorycheck.report.findings import Finding
from theorycheck.report.notation import Notation

MOST_WORDS = 120
_LONGEST_PLACE = 24
_LONGEST_REPLAY = 24
_LINE = 70
_ID = re.compile(r"(?:\b[Tt]he check )?([\w.-]+/[\w.-]*\w)")


@dataclass(frozen=True)
class Paragraph:
    number: int | None
    heading: str
    body: str
    replay: str
    """The sentence that gives the command."""

    def in_unicode(self, notation: Notation) -> str:
        told = [
            f"({self.number})" * bool(self.number),
            *map(notation.text, (stopped(self.heading), self.body)),
        ]
        return " ".join(filter(None, [*told, self.replay]))


def without_ids(text: str, notation: Notation) -> str:
    def named(found: re.Match[str]) -> str:
        words = f"{'O' if found[0].startswith('The ') or not found.start() else 'o'}ur check"
        return f"{words} of {name(claim_of(found[1]))}" if found[1] in notation.ids else found[0]

    return _ID.sub(named, " ".join(text.split()))


def _place(found: Finding, notation: Notation) -> str:
    return cut(without_ids(found.place, notation), _LONGEST_PLACE, notation)


def paragraph(found: Finding, notation: Notation) -> Paragraph:
    """Of the note, the first sentence always stays, and the others do while there is room."""
    heading = f"{_place(found, notation)}: {found.kind}"
    replay = f"Replay: {found.replay}" if found.replay else ""
    if len(replay.split()) > _LONGEST_REPLAY:
        replay = "The full report has the command that replays it."
    room = MOST_WORDS - len(f"(number) {notation.text(stopped(heading))} {replay}".split())
    first, *rest = sentences(found.explanation) or [""]
    parts = [stopped(without_ids(x, notation)) for x in (first, found.decisive, found.fix)]
    room -= length(found.fix_standing, notation)
    first, decisive, fix = fitted(parts, room, notation)
    room -= sum(length(each, notation) for each in (first, decisive, fix))
    # A sentence that points to another check is for a reader of the full report.
    further = [stopped(x) for x in takewhile(lambda x: without_ids(x, notation) == " ".join(x.split()), rest)]
    while sum(length(each, notation) for each in further) > room:
        further.pop()
    body = " ".join([first, *further, decisive, fix, found.fix_standing])
    return Paragraph(found.number, heading, " ".join(body.split()), replay)


def line(found: Finding, notation: Notation) -> str:
    """For a slip: the place, what is wrong, and the fix if its author gave one."""
    parts = [stopped(without_ids(x, notation)) for x in (found.title, found.fix * bool(found.given_fix))]
    return " ".join([f"{_place(found, notation)}:", *filter(None, fitted(parts, _LINE, notation))])
