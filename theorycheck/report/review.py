"""The findings as plain paragraphs, to paste into an anonymous review form."""

from collections.abc import Iterator, Sequence

from theorycheck.account.words import counted, listing, name
from theorycheck.ids import claim_of
from theorycheck.report import wording
from theorycheck.report.brevity import cut, opening
from theorycheck.report.findings import Finding, findings, misprints, tally
from theorycheck.report.gfm import escape
from theorycheck.report.model import SCHEMA, Report
from theorycheck.report.notation import Notation
from theorycheck.report.paragraphs import MOST_WORDS, line, paragraph, without_ids
from theorycheck.report.parts import plain
from theorycheck.report.wrapping import inert

MOST_PARAGRAPHS = 5
MOST_SLIPS = 15
MOST_MISPRINTS = 10


def _choose(report: Report) -> tuple[list[Finding], list[Finding], list[Finding]]:
    """Those that get a paragraph, the slips that get a line, and the rest."""
    found = findings(report)
    serious, slips = ([each for each in found if (each.impact == "slip") == slip] for slip in (False, True))
    return serious[:MOST_PARAGRAPHS], slips[:MOST_SLIPS], serious[MOST_PARAGRAPHS:] + slips[MOST_SLIPS:]


def _left_out(found: Sequence[Finding], report: Report) -> str:
    unlisted = len(misprints(report)[MOST_MISPRINTS:])
    if not (found or unlisted):
        return ""
    places = listing(dict.fromkeys(name(claim_of(x.check)) for x in found if x.impact != "slip"))
    where = f" The more serious concern {places}." * bool(places)
    return f"Left out here, and given in the full report: {tally(found, unlisted)}.{where}"


def _scope(report: Report) -> str:
    totals, claims = wording.totals(report.checks()), counted(len(report.claims), "claim")
    unsettled = {"undecided": totals.get("inconclusive"), "not run": totals.get("skipped")}
    counts = [f"{count} {words}" for words, count in unsettled.items() if count]
    aside = f" ({listing(counts)})" * bool(counts)
    told = [
        f"This is from {counted(sum(totals.values()), 'automated check')} of {claims}{aside}.",
        f"{counted(len(report.errors()), 'check')} crashed." * bool(report.errors()),
        "Runs support a claim and never prove it.",
        *(f"The hidden constant of {name} is {value}." for name, value in report.constants.items()),
    ]
    if report.assumption and report.assumption.convention:
        told.append(f"Our reading of {name(report.assumption.id)}: {opening(report.assumption.convention)}")
    return " ".join(filter(None, told))


def _blocks(report: Report, notation: Notation) -> Iterator[tuple[str, str]]:
    """Each with its bullet, if it is an item of a list."""

    def short(text: str) -> str:
        return notation.text(cut(without_ids(text, notation), MOST_WORDS - 1, notation))

    main, slips, left_out = _choose(report)
    if not main:
        apart = ", apart from slips" * bool(slips)
        yield "", f"No findings{apart}: no {'other ' * bool(apart)}check fails inside its assumptions."
    yield from (("", paragraph(each, notation).in_unicode(notation)) for each in main)
    if slips:
        yield "", "Slips, each with a repair that passes our checks:"
        yield from (("- ", notation.text(line(each, notation))) for each in slips)
        if command := slips[0].replay.replace(f"explain {slips[0].check}", "check", 1):
            yield "", cut(f"Replay: {command}", MOST_WORDS, Notation())
    if read := misprints(report)[:MOST_MISPRINTS]:
        yield "", "Misprints, found by reading and not by a check:"
        yield from (("- ", short(f"{each.place}: {each.text}")) for each in read)
    yield from (("", short(each)) for each in (_left_out(left_out, report), _scope(report)) if each)


def render_findings(report: Report, *, markdown: bool = False) -> str:
    """A paragraph is one line, since a form wraps text itself. `markdown` is for a form that renders it."""
    safe = escape if markdown else inert
    blocks = _blocks(report, Notation.of(report))
    return "\n\n".join(bullet + safe(" ".join(text.split())) for bullet, text in blocks) + "\n"


def _fields(found: Finding, notation: Notation) -> dict[str, object]:
    kept = ("id", "check", "impact", "place", "title", "explanation", "printed", "reach", "replay")
    return {key: getattr(found, key) for key in kept} | {
        "witness": str(found.witness),
        "repair": plain(found.repair),
        "decisive": found.decisive,
        "fix": f"{found.fix} {found.fix_standing}".strip(),
        "typo": found.typo,
        "paragraph": paragraph(found, notation).in_unicode(notation),
    }


def findings_data(report: Report) -> dict[str, object]:
    """The same for JSON, where those left out are listed by id."""
    (main, slips, left_out), notation = _choose(report), Notation.of(report)
    return {
        "schema": SCHEMA,
        "suite": report.suite,
        "findings": [_fields(each, notation) for each in main],
        "slips": [_fields(each, notation) for each in slips],
        "misprints": [each._asdict() for each in misprints(report)],
        "left_out": [each.id for each in left_out],
    }
