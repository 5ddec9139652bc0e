"""The report as a LaTeX document, whose tables can be pasted into a rebuttal or an appendix."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from theorycheck.account.account import Table
from theorycheck.account.words import Sentence, name
from theorycheck.report import sheets, wording
from theorycheck.report.brevity import stopped
from theorycheck.report.findings import failures, findings, misprints, place, serious
from theorycheck.report.headlines import headlines
from theorycheck.report.latex_text import GLYPH, Heading, Row, escape, inline, table
from theorycheck.report.model import AssumptionResult, CheckResult, Report
from theorycheck.report.notation import Notation
from theorycheck.report.paragraphs import paragraph
from theorycheck.report.parts import Displayed, trimmed
from theorycheck.report.pictures.plates import LEAD, Images, Plate
from theorycheck.report.rulings import rulings

_PREAMBLE = r"""% Compile twice with pdflatex, xelatex or lualatex.
% A letter that the font lacks is shown as its code, such as [U+5B9A].
% With xelatex or lualatex, name a font that has it in \setmainfont.
\documentclass{article}
\usepackage[margin=2cm]{geometry}
\ifdefined\Umathchar
  \usepackage{fontspec}
  % \setmainfont{DejaVu Serif}
\else
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\fi
% A pasted table needs these, the T1 encoding under pdflatex, and a page of one column.
\usepackage{amsmath,amssymb,array,booktabs,longtable}"""
_SETTINGS_A_TABLE = 4


def _named(label: str, caption: str, headers: Sequence[str], rows: Sequence[Row], notation: Notation) -> str:
    def typeset(row: Row) -> Row:
        if isinstance(row, Heading):
            return replace(row, text=notation.text(row.text))
        return [x if isinstance(x, Displayed) else notation.typeset(x) for x in row]

    return table([each.capitalize() for each in headers], list(map(typeset, rows)), label, caption)


def _picture(path: str, image: Plate, height: float = 0.75) -> Iterator[str]:
    size = rf"width=\linewidth,height={height}\textheight,keepaspectratio"
    yield rf"\medskip\noindent\includegraphics[{size}]{{{path}}}"
    words = rf"\textbf{{{escape(stopped(image.title))}}} {escape(image.caption)}"
    yield rf"\nopagebreak{{\footnotesize{words}\par}}"


def _opening(report: Report, images: Images, notation: Notation) -> Iterator[str]:
    yield "% ---- begin text: main-results"
    for each in rulings(report):
        rest = inline(notation.typeset([*each.truth, " ", *each.proof]))
        yield rf"\noindent\textbf{{{escape(each.headline)}}}{rest}\par\smallskip"
    yield "% ---- end text: main-results"
    yield _named("headlines", "What is claimed, and what was measured.", *headlines(report), notation)
    for path, image in images.get(LEAD, {}).items():
        yield from _picture(path, image, 0.3)


def _findings(report: Report, notation: Notation) -> Iterator[str]:
    rows: list[Row] = []
    for each in findings(report):
        told = paragraph(each, notation)
        what = told.body if each.number else f"{each.title} {each.fix * bool(each.given_fix)}"
        rows.append([f"{each.number}. {told.heading}" if each.number else f"Slip: {each.place}", what])
    rows += [[f"Found by reading: {each.place}", each.text] for each in misprints(report)]
    yield _named(
        "findings", "Findings by impact, one for each root cause.", ["where", "what"], rows, notation
    )
    yield rf"\noindent {escape(wording.overview(report))} {escape(wording.KEY)}"
    caption = "Each claim, with its statement and its proof apart."
    yield _named("claims", caption, *sheets.claims(report), notation)


def _assumption(assumption: AssumptionResult, notation: Notation) -> Iterator[str]:
    caption = f"{name(assumption.id)} at each setting. {sheets.key_to_settings(assumption)}"
    for number, start in enumerate(range(0, len(assumption.settings), _SETTINGS_A_TABLE), start=1):
        sheet = sheets.settings(assumption.settings[start : start + _SETTINGS_A_TABLE])
        yield table(*sheet, f"assumption-{number}", caption)
    yield inline(notation.typeset(assumption.convention))


def _failure(check: CheckResult, repairs: list[CheckResult]) -> Iterator[Row]:
    yield Heading(place(check), f"{check.id}: {wording.with_reach(check)}")
    yield ["printed", Displayed(check.formula, check.typeset)]
    yield ["found", check.account.brief or check.summary]
    defined = [line for line in check.typeset if line and line[0].text == "where "]
    for each in repairs:
        own = [line for line in each.typeset if line not in defined]
        yield [f"repaired: {wording.with_reach(each)}", Displayed(each.formula, own)]


def _failures(report: Report, notation: Notation) -> str:
    rows = [
        row
        for check in failures(report)
        for row in _failure(check, [each for each in report.checks() if each.repairs == check.id])
    ]
    caption = "Each check that fails, as printed and as repaired. A repair keeps the names defined above it."
    return _named("failures", caption, ["form", "formula"], rows, notation)


def _closing(report: Report, notation: Notation) -> Iterator[str]:
    rows: list[Row] = []
    for kind, meaning, sheet in sheets.omissions(report):
        rows += [Heading(kind, meaning), *sheet.rows]
    yield _named("unchecked", "What was not checked or not settled.", ["what", "why"], rows, notation)
    ours = "Values and readings that are ours, not the paper's."
    yield _named("choices", ours, ["name", "value"], list(report.choices.items()), notation)
    caption = "The run, the hardware and the versions."
    yield _named("versions", caption, ["name", "value"], sheets.versions(report), Notation())


def _details(check: CheckResult) -> Iterator[str]:
    for section in check.account.sections:
        yield rf"\subsubsection*{{\raggedright {escape(' '.join(section.title.split()))}}}"
        for block in section.blocks:
            indent = min(block.indent, 40) if isinstance(block, Sentence) else 0
            yield (
                table(*trimmed(block))
                if isinstance(block, Table)
                else rf"\hspace*{{{indent}ex}}{inline(block)}"
            )


def _evidence(report: Report, images: Images, notation: Notation) -> Iterator[str]:
    """Every picture, and the details of each finding that is no slip."""
    detailed = serious(report)
    shown = [check for check in report.checks() if check.id in detailed or check.id in images]
    yield r"\section*{Evidence}" * bool(shown)
    for check in shown:
        title = " ".join(f"{check.id}: {wording.with_reach(check)}".split())
        yield rf"\subsection*{{\raggedright {escape(title)}}}"
        yield rf"\noindent {inline(notation.typeset(wording.summary(check)))}"
        for path, image in images.get(check.id, {}).items():
            yield from _picture(path, image)
        yield from _details(check) if check.id in detailed else ()


def render_latex(report: Report, images: Images | None = None) -> str:
    """A whole document. Each numbered table needs only the packages that the preamble names for it."""
    title = escape(f"Audit of “{' '.join(report.title.split())}”")
    notation = Notation.of(report)
    blocks = [
        rf"\section*{{\raggedright {title}}}",
        *_opening(report, images or {}, notation),
        *_findings(report, notation),
        *(_assumption(report.assumption, notation) if report.assumption else ()),
        _failures(report, notation),
        *_closing(report, notation),
        *_evidence(report, images or {}, notation),
    ]
    opening = [
        _PREAMBLE,
        *[r"\usepackage{graphicx}"] * bool(images),
        GLYPH,
        r"\begin{document}",
        r"\raggedright",
    ]
    return "\n\n".join(["\n".join(opening), *filter(None, blocks), r"\end{document}"]) + "\n"
