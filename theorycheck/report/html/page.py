"""The page: templates filled from a report, under a policy that lets only our own style and script run."""

from base64 import b64encode
from collections.abc import Collection
from functools import partial
from hashlib import sha256
from importlib.resources import files
from urllib.parse import quote

from markupsafe import Markup

from theorycheck.account.account import Adverse, Table
from theorycheck.account.words import Math, counted, name
from theorycheck.report import parts, sheets, wording
from theorycheck.report.findings import findings, tally
from theorycheck.report.graph import MEANINGS, graph, status
from theorycheck.report.html.diagram import diagram
from theorycheck.report.html.mathml import typeset_lines
from theorycheck.report.model import Report
from theorycheck.report.parts import Atom, Badge, Displayed, Link, Part, atoms, typeset_of
from theorycheck.report.pictures.plates import Painter, paint_all, pictures_in
from theorycheck.report.rulings import rulings
from theorycheck.report.wrapping import inert

_SIGNS = {"good": "✓", "mended": "△", "open": "?", "shaky": "!", "bad": "✕", "idle": "–"}
_BADGE = Markup('<span class="status {}"><span aria-hidden="true">{}&nbsp;</span>{}</span>')


def _anchor(target: str) -> str:
    """It has no colon, which the ids of the page's own parts all have."""
    return quote(target, errors="backslashreplace")


def _atom(atom: Atom, shown: Collection[str]) -> str:
    if isinstance(atom, Math | Displayed):
        lines = typeset_lines(typeset_of(atom))
        return Markup(" ").join(lines) or Markup("<code>{}</code>").format(atom.plain)
    if isinstance(atom, Badge | Adverse):
        tone = atom.tone if isinstance(atom, Badge) else "bad"
        return _BADGE.format(tone, _SIGNS[tone], atom.words)
    if isinstance(atom, Link) and atom.to in shown:
        return Markup('<a href="#{}">{}</a>').format(_anchor(atom.to), atom.text or atom.to)
    return atom if isinstance(atom, str) else str(atom)


def _inline(part: Part, shown: Collection[str]) -> Markup:
    """`shown` has the ids that can be linked to."""
    return Markup().join(_atom(atom, shown) for atom in atoms(part))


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
    environment.filters |= {"anchor": _anchor, "inline": partial(_inline, shown=shown), "standing": status}
    environment.tests["table"] = lambda block: isinstance(block, Table)
    environment.globals |= {
        "counted": counted,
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
    found, plates = findings(report), pictures_in(report)
    drawings = iter(paint([each for its in plates.values() for each in its], "svg", False))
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
        figures={check: [(x, Markup(next(drawings).decode())) for x in its] for check, its in plates.items()},
        omissions=list(sheets.omissions(report)),
    )
    return inert(page)
