"""The report as GitHub Markdown, with what a reviewer needs first."""

from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from theorycheck.report import wording
from theorycheck.report.findings import main_results
from theorycheck.report.gfm import anchor, bullets, code, code_block, escape, folded, link, table
from theorycheck.report.graph import MEANINGS, graph
from theorycheck.report.markdown_evidence import EvidenceSection, Image
from theorycheck.report.mermaid import colour, flowchart
from theorycheck.report.model import AssumptionResult, Report
from theorycheck.report.omissions import omissions
from theorycheck.report.paragraphs import Paragraph, paragraphs, tally
from theorycheck.report.rulings import rulings

MOST_BYTES = 450_000
"""GitHub does not render a file of much over 500 KB."""


def _opening(report: Report, found: Sequence[Paragraph], evidence: EvidenceSection) -> Iterator[str]:
    yield f"# Audit of “{escape(report.title)}”"
    numbers = {each.id: number for number, each in enumerate(found, start=1) if each.impact != "slip"}
    for ruling in rulings(report):
        title = f" It says: “{escape(ruling.claim.title)}”." * bool(ruling.claim.title.strip())
        yield f"**{evidence.link(ruling.claim.id, ruling.headline)}.**{title}"
        reasons = [
            f"\n  - {escape(each.title)} ("
            + (
                link(f"finding {numbers[each.id]}", f"finding-{each.id}")
                if each.id in numbers
                else evidence.link(each.root.id, "slip")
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


def _headlines(report: Report, evidence: EvidenceSection) -> Iterator[str]:
    checks = {check.id: check for check in report.checks()}
    rows = [
        [
            evidence.link(row.check, row.title),
            escape(row.claimed),
            escape(row.measured)
            + "".join(f" ([picture]({quote(each.path)}))" for each in evidence.images.get(row.check, ())[:1]),
            row.regime or "",
            wording.with_reach(checks.get(row.check, row)),
        ]
        for row in report.headlines
    ]
    if rows:
        yield table(["headline", "claimed", "measured", "regime", "verdict"], rows)


def _finding(number: int, found: Paragraph, evidence: EvidenceSection) -> Iterator[str]:
    yield anchor(f"finding-{found.id}")
    yield f"### {number}. {escape(found.place)}: {found.kind}"
    yield escape(found.explanation)
    same = [
        evidence.link(check.id)
        for check in evidence.report.checks()
        if check.finding == found.id and check.id != found.check and check.role != "repair"
    ]
    yield bullets(
        [
            f"*Checked as* {code(found.printed)}",
            f"*{'Witness' if found.impact else 'Measured'}.* {escape(found.witness)}",
            f"*Repair.* {escape(found.repair)}" if found.impact else escape(found.repair),
            f"*Bears on* {wording.listing(map(evidence.link, found.reach))}." * bool(found.impact),
            f"*Evidence.* {', '.join([evidence.link(found.check), *same])}. Replay: {code(found.replay)}",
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
        rows = [[evidence.link(each.check, each.place), escape(each.title)] for each in slips]
        yield table(["where", "what"], rows)


def _claims(report: Report, evidence: EvidenceSection) -> Iterator[str]:
    yield "## Claims"
    yield (
        "A statement is judged apart from its proof. A proof is *broken* if a step of its own fails, and "
        "*unsupported* if something that it uses does; it is *repaired* if the only failures are slips. Its "
        "status covers only the steps that are encoded."
    )
    yield table(
        ["claim", "title", "statement", "its parts", "proof", "its steps", "lines covered"],
        (
            [
                evidence.link(claim.id),
                escape(claim.title),
                wording.with_reach(claim),
                wording.counts_in_role(claim, "statement"),
                claim.proof,
                wording.counts_in_role(claim, "step"),
                f"{claim.displays_covered} of {claim.displays}" if claim.displays else "",
            ]
            for claim in report.claims
        ),
    )


def _assumption(assumption: AssumptionResult) -> Iterator[str]:
    yield f"## {escape(wording.name(assumption.id))} against each setting"
    settings = assumption.settings
    if not settings:
        return
    names = list(dict.fromkeys(name for setting in settings for name in setting.exact))
    rows = [[each.name, wording.regime(each), *(each.exact.get(x, "") for x in names)] for each in settings]
    yield table(["setting", "regime", *map(escape, names)], ([*map(escape, row)] for row in rows))
    formulas = {item.id: item.formula for each in settings for item in each.items}
    held = [{item.id: wording.item(item) for item in each.items} for each in settings]
    columns = [each.name + f", depth {each.depth}" * bool(each.depth) for each in settings]
    yield table(
        ["item", "formula", *map(escape, columns)],
        ([escape(x), escape(formulas[x]), *(each.get(x, "") for each in held)] for x in formulas),
    )
    definitions = f"Here {assumption.definitions}. " * bool(assumption.definitions)
    yield (
        f"{escape(definitions + 'A factor is the large side over the small side.')} "
        "Our [conventions](#conventions-and-choices) say what inside and depth mean."
    )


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
        rows = [[", ".join(map(evidence.link, each.ids)), escape(each.why)] for each in kind.rows]
        yield table(["what", "why"], rows)
    yield "Whatever the paper says beyond the claims and formulas above was not checked."


def _conventions(report: Report) -> Iterator[str]:
    yield "## Conventions and choices"
    yield (
        "Each statement is checked as printed, and a repair is a second check beside it. Only a solver "
        "proves. A run outside the assumption counts for nothing, and an extrapolation is never a verdict."
    )
    if report.assumption:
        yield escape(report.assumption.convention)
    if report.choices:
        rows = [[escape(name), escape(choice)] for name, choice in report.choices.items()]
        yield folded(
            f"Values and readings that are ours, not the paper's ({len(rows)})",
            [table(["name", "choice"], rows)],
        )
    yield "## Versions, seed and hardware"
    facts = {"suite": report.suite, "profile": report.profile, "seed": report.seed}
    pairs = [*facts.items(), *report.constants.items(), *report.environment.items()]
    yield escape("; ".join(f"{name} {value}" for name, value in pairs))


def _document(evidence: EvidenceSection) -> str:
    report, found = evidence.report, paragraphs(evidence.report)
    blocks = [
        *_opening(report, found, evidence),
        *_headlines(report, evidence),
        *_findings(found, evidence),
        *_claims(report, evidence),
        *(_assumption(report.assumption) if report.assumption else ()),
        *_graph(report),
        *evidence.blocks(),
        *_omissions(report, evidence),
        *_conventions(report),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def render_markdown(report: Report, images: Mapping[str, Sequence[Image]] | None = None) -> str:
    """`images` are listed by the id of the check or the claim that they belong to."""
    text = _document(EvidenceSection(report, images or {}))
    if len(text.encode()) > MOST_BYTES:
        return _document(EvidenceSection(report, images or {}, abridged=True))
    return text
