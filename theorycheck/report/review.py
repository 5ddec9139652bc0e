"""The findings as plain paragraphs, to paste into an anonymous review form."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from theorycheck.account.words import counted, listing, name
from theorycheck.ids import claim_of
from theorycheck.report import wording
from theorycheck.report.gfm import escape
from theorycheck.report.model import SCHEMA, Report
from theorycheck.report.paragraphs import Paragraph, paragraphs, tally
from theorycheck.report.wrapping import inert

MOST_PARAGRAPHS = 5
MOST_SLIPS = 15


@dataclass(frozen=True)
class _Choice:
    findings: list[Paragraph]
    slips: list[Paragraph]
    left_out: list[Paragraph]


def _choose(report: Report) -> _Choice:
    found = paragraphs(report)
    serious, slips = ([each for each in found if (each.impact == "slip") == slip] for slip in (False, True))
    left_out = serious[MOST_PARAGRAPHS:] + slips[MOST_SLIPS:]
    return _Choice(serious[:MOST_PARAGRAPHS], slips[:MOST_SLIPS], left_out)


def _paragraph(number: int, found: Paragraph) -> str:
    sentences = [
        f"({number}) {found.place}: {found.kind}.",
        found.explanation,
        f"We checked it in the form: {found.printed}.",
        str(found.witness),
        found.repair,
        f"Replay: {found.replay}",
    ]
    return " ".join(filter(None, sentences))


def _left_out(found: Sequence[Paragraph]) -> str:
    if not found:
        return ""
    counts = Counter(claim_of(each.check) for each in found if each.impact != "slip")
    places = listing(map(name, counts))
    where = f" Those that are not slips concern {places}." * bool(places)
    return f"Left out here, and given in the full report: {tally(found)}.{where}"


def _scope(report: Report) -> str:
    checks = list(report.checks())
    claims = counted(len(report.claims), "claim")
    sentences = [
        f"This is from {counted(len(checks), 'check')} of {claims}: {wording.counts(checks)}.",
        f"{counted(len(report.errors()), 'check')} crashed." * bool(report.errors()),
        "Runs support a claim and never prove it.",
    ]
    if report.assumption and report.assumption.convention:
        convention = wording.opening(report.assumption.convention)
        sentences.append(f"Our reading of {name(report.assumption.id)}: {convention}")
    sentences += [f"The hidden constant of {name} is {value}." for name, value in report.constants.items()]
    return " ".join(filter(None, sentences))


def _blocks(report: Report) -> Iterator[list[str]]:
    """Each a paragraph, and then the items of its list."""
    chosen = _choose(report)
    if not chosen.findings:
        apart = ", apart from slips" * bool(chosen.slips)
        yield [f"No findings{apart}: no {'other ' * bool(apart)}check fails inside its assumptions."]
    for number, each in enumerate(chosen.findings, start=1):
        yield [_paragraph(number, each)]
    if chosen.slips:
        heading = "Slips, each with a repair that passes our checks:"
        yield [heading, *(f"{each.place}: {each.title} [{each.check}]" for each in chosen.slips)]
        command = chosen.slips[0].replay.replace(chosen.slips[0].check, "ID", 1)
        yield [f"To replay a slip and see its repair, put its bracketed name for ID in: {command}"]
    yield [f"{_left_out(chosen.left_out)} {_scope(report)}"]


def render_findings(report: Report, *, markdown: bool = False) -> str:
    """A paragraph is one line, since a form wraps text itself. `markdown` is for a form that renders it."""

    def line(text: str) -> str:
        return (escape if markdown else inert)(" ".join(text.split()))

    return "\n\n".join("\n- ".join(map(line, block)) for block in _blocks(report)) + "\n"


def _fields(found: Paragraph) -> dict[str, object]:
    return vars(found) | {"witness": str(found.witness)}


def findings_data(report: Report) -> dict[str, object]:
    """The same for JSON, where those left out are listed by id."""
    chosen = _choose(report)
    return {
        "schema": SCHEMA,
        "suite": report.suite,
        "findings": list(map(_fields, chosen.findings)),
        "slips": list(map(_fields, chosen.slips)),
        "left_out": [each.id for each in chosen.left_out],
    }
