"""Which form a report takes, and the files that hold it."""

from dataclasses import dataclass
from pathlib import Path

from theorycheck.auditing.gallery import painted_once
from theorycheck.cli.output import is_stream, require_folder, require_writable
from theorycheck.errors import InputError, unknown
from theorycheck.report.html.page import render_html
from theorycheck.report.illustrated import figure_folder, illustrated_files
from theorycheck.report.latex import render_latex
from theorycheck.report.markdown import render_markdown
from theorycheck.report.model import Report, to_json
from theorycheck.report.pictures.plates import Painter
from theorycheck.report.review import findings_data, render_findings

_FORMATS = {"md": "md", "markdown": "md", "json": "json", "html": "html", "htm": "html"}
_FORMATS |= {"latex": "latex", "tex": "latex"}


def chosen_format(name: str | None, output: Path | None, *, json: bool, findings: bool) -> str:
    """The one that is named, or else that of the file's suffix. Findings are plain text by default."""
    if name is not None and name.lower() not in _FORMATS:
        raise unknown("format", name, _FORMATS)
    named = _FORMATS[name.lower()] if name else None
    if json and named not in (None, "json"):
        raise InputError(f"--json and --format {name} ask for different formats")
    suffix = _FORMATS.get(output.suffix.lower().removeprefix(".")) if output else None
    format = "json" if json else named or suffix or "md"
    if findings and format in ("html", "latex"):
        raise InputError(f"--findings gives plain text, md or json, and not {format}")
    return "text" if findings and format == "md" and not named else format


@dataclass(frozen=True)
class Destination:
    format: str
    path: Path | None
    """None for standard output."""
    findings: bool = False
    paint: Painter = painted_once

    def _illustrated(self, path: Path) -> bool:
        return self.format in ("md", "latex") and not self.findings and not is_stream(path)

    def prepare(self) -> None:
        """Refuse now what could not be written after the audit."""
        if self.path:
            require_writable(self.path)
            if self._illustrated(self.path):
                require_folder(figure_folder(self.path, self.format))

    def text(self, report: Report) -> str:
        if self.format == "json":
            return to_json(findings_data(report) if self.findings else report)
        if self.findings:
            return render_findings(report, markdown=self.format == "md")
        if self.format == "html":
            return render_html(report, self.paint)
        return render_latex(report) if self.format == "latex" else render_markdown(report)

    def files(self, report: Report) -> dict[Path, str | bytes]:
        if self.path is None:
            return {}
        if self._illustrated(self.path):
            return illustrated_files(report, self.path, self.format, self.paint)
        return {self.path: self.text(report)}
