"""The report as GitHub Markdown, with what a reviewer needs first."""

from collections.abc import Iterator, Sequence

from theorycheck.account.words import listing, name
from theorycheck.report import sheets, wording
from theorycheck.report.findings import failures, findings, main_results
from theorycheck.report.gfm import address, anchor, bullets, code, code_block, escape, folded
from theorycheck.report.graph import MEANINGS, graph
from theorycheck.report.markdown_evidence import EvidenceSection
from theorycheck.report.mermaid import colour, flowchart
from theorycheck.report.model import AssumptionResult, Report
from theorycheck.report.omissions import omissions
from theorycheck.report.paragraphs import Paragraph, paragraphs, tally
from theorycheck.report.parts import Images, Link, Sheet, link_to, separated
from theorycheck.report.rulings import rulings

MOST_BYTES = 450_000
"""GitHub does not render a file of much over 500 KB."""


def _opening(report: Report, found: Sequence[Paragraph], evidence: EvidenceSection) -> Iterator[str]:
    yield f"# Audit of “{escape(report.title)}”"
    numbers = {each.id: number for number, each in enumerate(found, start=1) if each.impact != "slip"}
    for ruling in rulings(report):
        title = f" It says: “{escape(ruling.claim.title)}”." * bool(ruling.claim.title.strip())
        yield f"**{evidence.inline(Link(ruling.claim.id, ruling.headline))}.**{title}"
        reasons = [
            f"\n  - {escape(each.title)} ("
            + (
                f"[finding {numbers[each.id]}]({address(f'finding-{each.id}')})"
                if each.id in numbers
                else evidence.inline(Link(each.root.id, "slip"))
            )
            + ")"
            for each in ruling.reasons
        ]
        yield bullets(
            [f"*Statement.* {escape(ruling.statement)}", f"*Proof.* {escape(ruling.proof)}{''.join(reasons)}"]
        )
    yield (
        f"In all: [{tally(found) or 'no findings'}](#findings). {escape(wording.overview(report))} "
        "Runs support a claim and never prove it; see also [what was not checked](#what-was-not-checked)."
    )
    pictures = {check: images[0].path for check, images in evidence.images.items()}
    yield evidence.table(sheets.headlines(report, pictures))


def _finding(number: int, found: Paragraph, evidence: EvidenceSection) -> Iterator[str]:
    yield anchor(f"finding-{found.id}")
    yield f"### {number}. {escape(found.place)}: {found.kind}"
    yield escape(found.explanation)
    same = [
        check.id
        for check in evidence.report.checks()
        if check.finding == found.id and check.id != found.check and check.role != "repair"
    ]
    links = evidence.inline(separated(map(link_to, [found.check, *same])))
    yield bullets(
        [
            f"*Checked as* {code(found.printed)}",
            f"*{'Witness' if found.impact else 'Measured'}.* {evidence.inline(found.witness)}",
            f"*Repair.* {escape(found.repair)}" if found.impact else escape(found.repair),
            f"*Bears on* {listing(evidence.inline(link_to(each)) for each in found.reach)}."
            * bool(found.impact),
            f"*Evidence.* {links}. Replay: {code(found.replay)}",
        ]
    )


def _findings(found: Sequence[Paragraph], evidence: EvidenceSection) -> Iterator[str]:
    yield "## Findings"
    if not found:
        yield "No check fails inside its assumptions."
        return
    yield (
        "There is one for each root cause, by impact and then by how much rests on it. A *wrong result* is "
        "false in substance. A *gap* has no known repair, and its result is not refuted. A *slip* has a "
        "repair that passes, and its note says if that takes a new argument."
    )
    slips = [each for each in found if each.impact == "slip"]
    for number, each in enumerate(found[: len(found) - len(slips)], start=1):
        yield from _finding(number, each, evidence)
    if slips:
        yield "### Slips"
        yield evidence.table(Sheet(["where", "what"], [[Link(x.check, x.place), x.title] for x in slips]))


def _claims(report: Report, evidence: EvidenceSection) -> Iterator[str]:
    yield "## Claims"
    yield (
        "A statement is judged apart from its proof. A proof is *broken* if a step of its own fails, and "
        "*unsupported* if something that it uses does; it is *repaired* if the only failures are slips. Its "
        "status covers only the steps that are encoded."
    )
    yield evidence.table(sheets.claims(report))


def _assumption(assumption: AssumptionResult, evidence: EvidenceSection) -> Iterator[str]:
    yield f"## {escape(name(assumption.id))} against each setting"
    if assumption.settings:
        yield evidence.table(sheets.settings(assumption.settings))
        key = evidence.inline(sheets.key_to_settings(assumption))
        yield f"{key} Our [conventions](#conventions-and-choices) say what inside and depth mean."


def _graph(report: Report) -> Iterator[str]:
    drawn = graph(report)
    if not drawn.edges:
        return
    yield "## What rests on what"
    yield code_block(flowchart(drawn, [claim.id for claim in main_results(report)]), "mermaid")
    present = {node.status for node in drawn.nodes}
    key = " ".join(f"{colour(each).capitalize()}: {MEANINGS[each]}." for each in MEANINGS if each in present)
    yield (
        "An arrow runs from a claim to one whose proof uses some of it, unless a longer path implies it. It "
        f"is thick if it carries a failure that is no slip. {key}"
    )


def _omissions(report: Report, evidence: EvidenceSection) -> Iterator[str]:
    yield "## What was not checked"
    for kind in omissions(report):
        yield f"**{kind.title}.** {kind.about}"
        yield evidence.table(kind.sheet)
    yield "Whatever the paper says beyond the claims and formulas above was not checked."


def _conventions(report: Report, evidence: EvidenceSection) -> Iterator[str]:
    yield "## Conventions and choices"
    yield (
        "Each statement is checked as printed, and a repair is a second check beside it. Only a solver "
        "proves. A run outside the assumption counts for nothing, and an extrapolation is never a verdict."
    )
    if report.assumption:
        yield escape(report.assumption.convention)
    if report.choices:
        choices = evidence.table(Sheet(["name", "choice"], list(report.choices.items())))
        yield folded(f"Values and readings that are ours, not the paper's ({len(report.choices)})", [choices])
    yield "## Versions, seed and hardware"
    yield escape("; ".join(map(" ".join, sheets.versions(report))))


def _document(evidence: EvidenceSection) -> str:
    report, found = evidence.report, paragraphs(evidence.report)
    blocks = [
        *_opening(report, found, evidence),
        *_findings(found, evidence),
        *_claims(report, evidence),
        *(_assumption(report.assumption, evidence) if report.assumption else ()),
        *_graph(report),
        *evidence.blocks(),
        *_omissions(report, evidence),
        *_conventions(report, evidence),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def render_markdown(report: Report, images: Images | None = None) -> str:
    """Each failure has its tables. To fit GitHub only the main ones do, then none, then passes go too."""
    every = {check.id for check in failures(report)}
    main = {each.root.id for each in findings(report) if each.impact != "slip"}
    for detailed, abridged in ((every, False), (main, False), ((), False), ((), True)):
        text = _document(EvidenceSection(report, images or {}, detailed, abridged))
        if len(text.encode()) <= MOST_BYTES:
            break
    return text
