"""The report as a LaTeX document, whose tables can be pasted into a rebuttal or an appendix."""

from collections.abc import Iterator

from theorycheck.report import wording
from theorycheck.report.latex_table import Formula, Heading, Row, table
from theorycheck.report.latex_text import GLYPH, escape
from theorycheck.report.model import AssumptionResult, CheckResult, Report
from theorycheck.report.omissions import omissions
from theorycheck.report.paragraphs import paragraphs, place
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


def _main_results(report: Report) -> str:
    rows = [[each.headline, each.statement, each.proof] for each in rulings(report)]
    return table("main-results", "The main results.", [("Result", 2), ("Statement", 5), ("Proof", 3)], rows)


def _headlines(report: Report) -> str:
    rows = [[x.title, x.claimed, x.measured, x.regime or "", wording.with_reach(x)] for x in report.headlines]
    columns = [("Headline", 18), ("Claimed", 22), ("Measured", 36), ("Regime", 10), ("Verdict", 14)]
    return table("headlines", "What is claimed, and what was measured.", columns, rows)


def _findings(report: Report) -> str:
    rows = [[x.impact or "extrapolation", x.place, x.title, x.check] for x in paragraphs(report)]
    columns = [("Impact", 14), ("Where", 23), ("What", 43), ("Check", 20)]
    return table("findings", "Findings by impact, one for each root cause.", columns, rows)


def _claims(report: Report) -> str:
    rows = [
        [
            wording.name(claim.id),
            claim.title,
            wording.with_reach(claim),
            wording.counts_in_role(claim, "statement"),
            claim.proof,
            wording.counts_in_role(claim, "step"),
        ]
        for claim in report.claims
    ]
    columns = [
        ("Claim", 14),
        ("Title", 29),
        ("Statement", 14),
        ("Its parts", 15),
        ("Proof", 13),
        ("Its steps", 15),
    ]
    return table("claims", "Each claim, with its statement and its proof apart.", columns, rows)


def _assumption(assumption: AssumptionResult) -> Iterator[str]:
    for start in range(0, len(assumption.settings), _SETTINGS_A_TABLE):
        settings = assumption.settings[start : start + _SETTINGS_A_TABLE]
        rows: list[Row] = [
            [items[0].id, Formula(items[0].formula, items[0].typeset), *map(wording.item, items)]
            for items in zip(*(each.items for each in settings), strict=False)
        ]
        rows.append(["regime", "", *map(wording.regime, settings)])
        parameters = sorted({name for each in settings for name in each.exact})
        rows += [["value of", name, *(each.exact.get(name, "") for each in settings)] for name in parameters]
        names = [each.name + (f", depth {each.depth}" if each.depth else "") for each in settings]
        caption = f"{wording.name(assumption.id)} at each setting. A factor is the large side over the small."
        caption += f" Here {assumption.definitions}." * bool(assumption.definitions)
        columns = [("Item", 11), ("Formula", 27), *((name, 15.5) for name in names)]
        yield table(f"assumption-{start // _SETTINGS_A_TABLE + 1}", caption, columns, rows)
    yield escape(assumption.convention)


def _failure(check: CheckResult, repairs: list[CheckResult]) -> Iterator[Row]:
    yield Heading(place(check), f"{check.id}: {wording.with_reach(check)}")
    yield ["printed", Formula(check.formula, check.typeset)]
    yield ["found", check.account.brief or check.summary]
    defined = [line for line in check.typeset if line and line[0].text == "where "]
    for each in repairs:
        own = [line for line in each.typeset if line not in defined]
        yield [f"repaired: {wording.with_reach(each)}", Formula(each.formula, own)]


def _failures(report: Report) -> str:
    checks = list(report.checks())
    rows = [
        row
        for check in checks
        if check.verdict == "fail" and check.role != "repair" and check.regime != "outside"
        for row in _failure(check, [each for each in checks if each.repairs == check.id])
    ]
    caption = "Each check that fails, as printed and as repaired. A repair keeps the names defined above it."
    return table("failures", caption, [("Form", 13), ("Formula", 87)], rows)


def _omissions(report: Report) -> str:
    rows: list[Row] = []
    for kind in omissions(report):
        rows += [Heading(kind.title, kind.about), *([", ".join(x.ids), x.why] for x in kind.rows)]
    return table("unchecked", "What was not checked or not settled.", [("What", 3), ("Why", 7)], rows)


def _versions(report: Report) -> str:
    run = {"suite": report.suite, "profile": report.profile, "seed": str(report.seed)}
    rows = [[*pair] for each in (run, report.constants, report.environment) for pair in each.items()]
    return table("versions", "The run, the hardware and the versions.", [("Name", 3), ("Value", 7)], rows)


def render_latex(report: Report) -> str:
    """A whole document. Each table lies between two comments, and needs only the packages that it names."""
    title = escape(f"Audit of “{' '.join(report.title.split())}”")
    blocks = [
        rf"\section*{{\raggedright {title}}}",
        rf"\noindent {escape(wording.overview(report))} {escape(wording.KEY)}",
        *(_main_results(report), _headlines(report), _findings(report), _claims(report)),
        *(_assumption(report.assumption) if report.assumption else ()),
        *(_failures(report), _omissions(report), _versions(report)),
    ]
    opening = [_PREAMBLE, GLYPH, r"\begin{document}", r"\raggedright"]
    return "\n\n".join(["\n".join(opening), *filter(None, blocks), r"\end{document}"]) + "\n"
