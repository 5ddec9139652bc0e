"""The report as GitHub Markdown, with what a reviewer needs first."""

import re
from collections.abc import Collection, Iterator, Sequence

from theorycheck.account.words import listing, name
from theorycheck.report import sheets, wording
from theorycheck.report.findings import Finding, failures, findings, main_results, serious, tally
from theorycheck.report.gfm import address, anchor, code, code_block, escape, folded
from theorycheck.report.graph import MEANINGS, Status, Vertex, graph
from theorycheck.report.markdown_evidence import EvidenceSection
from theorycheck.report.model import AssumptionResult, Report
from theorycheck.report.parts import Link, Sheet, link_to, separated
from theorycheck.report.pictures.plates import Images
from theorycheck.report.rulings import rulings

MOST_BYTES = 450_000
"""GitHub does not render a file of much over 500 KB."""

# The text's colour is set too, or a dark theme would make it light on these fills.
_COLOURS: dict[Status, tuple[str, str]] = {
    "false": ("red", "fill:#f8c4c0,stroke:#b3261e"),
    "unproved": ("orange", "fill:#fddcab,stroke:#a85400"),
    "undecided": ("grey", "fill:#e4e4e7,stroke:#5f6368"),
    "repaired": ("blue", "fill:#cfe3fb,stroke:#1a5fb4"),
    "passes": ("green", "fill:#cdeccd,stroke:#26712c"),
    "absent": ("white", "fill:#ffffff,stroke:#5f6368,stroke-dasharray:4"),
}


def _opening(report: Report, found: Sequence[Finding], evidence: EvidenceSection) -> Iterator[str]:
    def link(finding: Finding) -> str:
        if finding.impact == "slip":
            return evidence.inline(Link(finding.check, "slip"))
        number = [each.id for each in found].index(finding.id) + 1
        return f"[finding {number}]({address(f'finding-{finding.id}')})"

    yield f"# Audit of “{escape(report.title)}”"
    for ruling in rulings(report):
        title = f" It says: “{escape(ruling.claim.title)}”." * bool(ruling.claim.title.strip())
        yield f"**{evidence.inline(Link(ruling.claim.id, ruling.headline))}.**{title}"
        reasons = "".join(f"\n  - {escape(each.title)} ({link(each)})" for each in ruling.reasons)
        yield f"- *Statement.* {escape(ruling.statement)}\n- *Proof.* {escape(ruling.proof)}{reasons}"
    yield (
        f"In all: [{tally(found) or 'no findings'}](#findings). {escape(wording.overview(report))} "
        "Runs support a claim and never prove it; see also [what was not checked](#what-was-not-checked)."
    )
    pictures = {check: next(iter(images)) for check, images in evidence.images.items()}
    yield evidence.table(sheets.headlines(report, pictures))


def _finding(number: int, found: Finding, evidence: EvidenceSection) -> Iterator[str]:
    yield anchor(f"finding-{found.id}")
    yield f"### {number}. {escape(found.place)}: {found.kind}"
    yield escape(found.explanation)
    same = [
        check.id
        for check in evidence.report.checks()
        if check.finding == found.id and check.id != found.check and check.role != "repair"
    ]
    links = evidence.inline(separated(map(link_to, [found.check, *same])))
    items = [
        f"*Checked as* {code(found.printed)}",
        f"*{'Witness' if found.impact else 'Measured'}.* {evidence.inline(found.witness)}",
        f"*Repair.* {escape(found.repair)}" if found.impact else escape(found.repair),
        f"*Bears on* {listing(evidence.inline(link_to(each)) for each in found.reach)}." * bool(found.impact),
        f"*Evidence.* {links}. Replay: {code(found.replay)}",
    ]
    yield "\n".join(f"- {item}" for item in items if item)


def _findings(found: Sequence[Finding], evidence: EvidenceSection) -> Iterator[str]:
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


def _label(node: Vertex, titled: Collection[str]) -> str:
    """Mermaid reads HTML, Markdown and maths in a label, so other punctuation goes by its code."""
    lines = (" ".join(each.split()) for each in (node.name, node.title * (node.id in titled), *node.words))
    return "<br>".join(re.sub(r"[^\w .,()]|_", lambda sign: f"#{ord(sign[0])};", x) for x in lines if x)


def _graph(report: Report) -> Iterator[str]:
    """In Mermaid. What is used stands below its user, and the main results show their titles."""
    nodes, edges = graph(report)
    if not edges:
        return
    keys = {node.id: f"n{number}" for number, node in enumerate(nodes)}
    titled = {claim.id for claim in main_results(report)}
    present = dict.fromkeys(node.status for node in nodes)
    lines = [
        *(f'{keys[node.id]}["{_label(node, titled)}"]:::is_{node.status}' for node in nodes),
        *(f"{keys[edge.used]} {'==>' if edge.failing else '-->'} {keys[edge.user]}" for edge in edges),
        *(f"classDef is_{status} {_COLOURS[status][1]},color:#111111" for status in present),
    ]
    yield "## What rests on what"
    yield code_block("\n  ".join(["flowchart BT", *lines]), "mermaid")
    key = " ".join(f"{_COLOURS[each][0].title()}: {MEANINGS[each]}." for each in MEANINGS if each in present)
    yield (
        "An arrow runs from a claim to one whose proof uses some of it, unless a longer path implies it. It "
        f"is thick if it carries a failure that is no slip. {key}"
    )


def _omissions(report: Report, evidence: EvidenceSection) -> Iterator[str]:
    yield "## What was not checked"
    for kind, meaning, sheet in sheets.omissions(report):
        yield f"**{kind}.** {meaning}"
        yield evidence.table(sheet)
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
    report, found = evidence.report, findings(evidence.report)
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
    main = serious(report)
    for detailed, abridged in ((every, False), (main, False), ((), False), ((), True)):
        text = _document(EvidenceSection(report, images or {}, detailed, abridged))
        if len(text.encode()) <= MOST_BYTES:
            break
    return text
