"""The findings as plain paragraphs, to paste into an anonymous review form."""

from collections import Counter
from collections.abc import Iterator, Sequence

from theorycheck.account.words import counted, listing, name
from theorycheck.ids import claim_of
from theorycheck.report import wording
from theorycheck.report.findings import Finding, findings, tally
from theorycheck.report.gfm import escape
from theorycheck.report.model import SCHEMA, Report
from theorycheck.report.wrapping import inert

MOST_PARAGRAPHS = 5
MOST_SLIPS = 15


def _choose(report: Report) -> tuple[list[Finding], list[Finding], list[Finding]]:
    """Those that get a paragraph, the slips that get a line, and the rest."""
    found = findings(report)
    serious, slips = ([each for each in found if (each.impact == "slip") == slip] for slip in (False, True))
    return serious[:MOST_PARAGRAPHS], slips[:MOST_SLIPS], serious[MOST_PARAGRAPHS:] + slips[MOST_SLIPS:]


def _paragraph(number: int, found: Finding) -> str:
    sentences = [
        f"({number}) {found.place}: {found.kind}.",
        found.explanation,
        f"We checked it in the form: {found.printed}.",
        str(found.witness),
        found.repair,
        f"Replay: {found.replay}",
    ]
    return " ".join(filter(None, sentences))


def _left_out(found: Sequence[Finding]) -> str:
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
    main, slips, left_out = _choose(report)
    if not main:
        apart = ", apart from slips" * bool(slips)
        yield [f"No findings{apart}: no {'other ' * bool(apart)}check fails inside its assumptions."]
    for number, each in enumerate(main, start=1):
        yield [_paragraph(number, each)]
    if slips:
        heading = "Slips, each with a repair that passes our checks:"
        yield [heading, *(f"{each.place}: {each.title} [{each.check}]" for each in slips)]
        command = slips[0].replay.replace(slips[0].check, "ID", 1)
        yield [f"To replay a slip and see its repair, put its bracketed name for ID in: {command}"]
    yield [f"{_left_out(left_out)} {_scope(report)}"]


def render_findings(report: Report, *, markdown: bool = False) -> str:
    """A paragraph is one line, since a form wraps text itself. `markdown` is for a form that renders it."""
    safe = escape if markdown else inert
    blocks = ("\n- ".join(safe(" ".join(text.split())) for text in block) for block in _blocks(report))
    return "\n\n".join(blocks) + "\n"


def _fields(found: Finding) -> dict[str, object]:
    fields = {key: each for key, each in vars(found).items() if key != "checks"}
    return fields | {"witness": str(found.witness)}


def findings_data(report: Report) -> dict[str, object]:
    """The same for JSON, where those left out are listed by id."""
    main, slips, left_out = _choose(report)
    return {
        "schema": SCHEMA,
        "suite": report.suite,
        "findings": list(map(_fields, main)),
        "slips": list(map(_fields, slips)),
        "left_out": [each.id for each in left_out],
    }
