"""The page: templates filled from a report, under a policy that lets only our own style and script run."""

from base64 import b64encode
from collections.abc import Mapping
from functools import partial
from hashlib import sha256
from importlib.resources import files
from urllib.parse import quote

from markupsafe import Markup

from theorycheck.account.account import Adverse, Table
from theorycheck.account.words import Math, counted, name
from theorycheck.report import coverage, parts, sheets, wording
from theorycheck.report.findings import findings, misprints, tally
from theorycheck.report.graph import MEANINGS, graph, status
from theorycheck.report.headlines import headlines
from theorycheck.report.html.diagram import diagram
from theorycheck.report.html.mathml import typeset_inline, typeset_lines
from theorycheck.report.model import Report
from theorycheck.report.notation import Notation
from theorycheck.report.paragraphs import paragraph
from theorycheck.report.parts import Atom, Badge, Displayed, Elsewhere, Formula, Link, Part, atoms, typeset_of
from theorycheck.report.pictures.plates import LEAD, Painter, lead_picture, paint_all, pictures_in
from theorycheck.report.rulings import rulings
from theorycheck.report.wrapping import inert

_SIGNS = {"good": "✓", "mended": "△", "open": "?", "shaky": "!", "bad": "✕", "idle": "–"}
_BADGE = Markup('<span class="status {}"><span aria-hidden="true">{}&nbsp;</span>{}</span>')


def _anchor(target: str) -> str:
    """It has no colon, which the ids of the page's own parts all have."""
    return quote(target, errors="backslashreplace")


def _atom(atom: Atom, addresses: Mapping[str, str]) -> str:
    if isinstance(atom, Formula):
        return typeset_inline(atom)
    if isinstance(atom, Math | Displayed):
        lines = typeset_lines(typeset_of(atom))
        return Markup(" ").join(lines) or Markup("<code>{}</code>").format(atom.plain)
    if isinstance(atom, Badge | Adverse):
        tone = atom.tone if isinstance(atom, Badge) else "bad"
        return _BADGE.format(tone, _SIGNS[tone], atom.words)
    if isinstance(atom, Link) and atom.to in addresses:
        return Markup('<a href="#{}">{}</a>').format(addresses[atom.to], atom.text or atom.to)
    if isinstance(atom, Elsewhere) and atom.href:
        return Markup('<a href="{}" rel="noreferrer">{}</a>').format(atom.href, atom.text)
    return str(atom)


def _inline(part: Part, addresses: Mapping[str, str], notation: Notation) -> Markup:
    """`addresses` has what can be linked to. What a macro has written is left as it is."""
    if isinstance(part, Markup):
        return part
    return Markup().join(_atom(atom, addresses) for atom in atoms(notation.typeset(part)))


def _asset(file: str) -> Markup:
    return Markup(files(__package__).joinpath("templates", file).read_text(encoding="utf-8"))


def _policy(style: str, script: str) -> str:
    hashes = (b64encode(sha256(each.encode()).digest()).decode() for each in (style, script))
    allowed = "style-src 'sha256-{}'; script-src 'sha256-{}'".format(*hashes)
    return f"default-src 'none'; {allowed}; img-src data:; base-uri 'none'; form-action 'none'"


def render_html(report: Report, paint: Painter = paint_all) -> str:
    """One file that works offline. The same report gives the same text."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    shown = {each.id for each in report.claims} | {each.id for each in report.checks()}
    found, notation = findings(report), Notation.of(report)
    addresses = {x: _anchor(x) for x in shown} | {x.link.to: f"finding:{_anchor(x.id)}" for x in found}
    environment.filters |= {
        "anchor": _anchor,
        "inline": partial(_inline, addresses=addresses, notation=notation),
        "paragraph": partial(paragraph, notation=notation),
        "standing": status,
    }
    environment.tests["table"] = lambda block: isinstance(block, Table)
    environment.globals |= {
        "counted": counted,
        "coverage": coverage,
        "named": name,
        "parts": parts,
        "sheets": sheets,
        "shown": shown,
        "signs": _SIGNS,
        "tones": wording.TONES,
        "typeset_lines": typeset_lines,
        "wording": wording,
    }
    style, script = _asset("page.css"), _asset("page.js")
    plates, lead = pictures_in(report), lead_picture(report)
    if lead:
        plates[LEAD] = [lead[1]]
    drawings = iter(paint([each for its in plates.values() for each in its], "svg", False))
    figures = {check: [(x, Markup(next(drawings).decode())) for x in its] for check, its in plates.items()}
    page = environment.get_template("page.html").render(
        report=report,
        style=style,
        script=script,
        policy=_policy(style, script),
        checks={check.id: check for check in report.checks()},
        rulings=rulings(report),
        findings=found,
        tally=tally(found),
        diagram=diagram(graph(report)),
        meanings=MEANINGS,
        figures=figures,
        lead=(lead[0], *figures[LEAD][0]) if lead else None,
        headlines=headlines(report),
        misprints=misprints(report),
        omissions=list(sheets.omissions(report)),
    )
    return inert(page)
