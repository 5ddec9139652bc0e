"""A report as files: its Markdown or LaTeX, and its pictures in a folder beside it."""

import re
from collections.abc import Collection
from pathlib import Path

from theorycheck.files import write_whole
from theorycheck.ids import claim_of
from theorycheck.report.latex import render_latex
from theorycheck.report.markdown import render_markdown
from theorycheck.report.model import Report
from theorycheck.report.pictures.plates import LEAD, Painter, Plate, lead_picture, paint_all, pictures_in

_FORMATS = {"md": (render_markdown, "svg"), "latex": (render_latex, "pdf")}
"""Those that link their pictures, each with the form that these take."""


def _portable(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]", "-", name).lstrip(".")


def figure_folder(document: Path, format: str = "md") -> Path:
    """LaTeX has no way to quote a path."""
    return document.with_name(f"{document.stem if format == 'md' else _portable(document.stem)}-figures")


def _unused(folder: Path, stem: str, form: str, taken: Collection[Path]) -> Path:
    while (file := folder / f"{stem}.{form}") in taken:
        stem += "-2"
    return file


def illustrated_files(
    report: Report, path: Path, format: str = "md", paint: Painter = paint_all
) -> dict[Path, str | bytes]:
    """A claim's first picture is named for it. The text comes last, after all that it links."""
    folder, (render, form) = figure_folder(path, format), _FORMATS[format]
    files: dict[Path, Plate] = {}
    images: dict[str, dict[str, Plate]] = {}
    for check, plates in pictures_in(report).items():
        for each in plates:
            stem = _portable(check if claim_of(check) in map(claim_of, images) else claim_of(check))
            file = _unused(folder, stem, form, files)
            files[file] = images.setdefault(check, {})[f"{folder.name}/{file.name}"] = each
    if lead := lead_picture(report):
        file = _unused(folder, "opening", form, files)
        files[file], images[LEAD] = lead[1], {f"{folder.name}/{file.name}": lead[1]}
    # LaTeX sets titles and captions itself.
    painted = paint(list(files.values()), form, format == "md")
    return {**dict(zip(files, painted, strict=True)), path: render(report, images)}


def write_markdown(report: Report, path: Path | str) -> list[Path]:
    """Write `report` to `path` and its figures beside it, with no training. Returns the files written."""
    files = illustrated_files(report, Path(path))
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
    write_whole(files)
    return list(files)
