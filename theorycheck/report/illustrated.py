"""A report as files: its Markdown or LaTeX, and its pictures in a folder beside it."""

import re
from pathlib import Path

from theorycheck.files import write_whole
from theorycheck.ids import claim_of
from theorycheck.report.latex import render_latex
from theorycheck.report.markdown import render_markdown
from theorycheck.report.model import Report
from theorycheck.report.parts import Image
from theorycheck.report.pictures.batch import Painter, paint_all
from theorycheck.report.pictures.choosing import Plate, pictures_in

_FORMATS = {"md": (render_markdown, "svg"), "latex": (render_latex, "pdf")}
"""Those that link their pictures, each with the form that these take."""


def _portable(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]", "-", name).lstrip(".")


def figure_folder(document: Path, format: str = "md") -> Path:
    """LaTeX has no way to quote a path."""
    return document.with_name(f"{document.stem if format == 'md' else _portable(document.stem)}-figures")


def illustrate(report: Report, path: Path, format: str = "md") -> tuple[str, dict[Path, Plate]]:
    """The text for `path`, and what belongs in each file that it links. A claim's first is named for it."""
    folder, (render, form) = figure_folder(path, format), _FORMATS[format]
    files: dict[Path, Plate] = {}
    images: dict[str, list[Image]] = {}
    for check, plates in pictures_in(report).items():
        for each in plates:
            stem = _portable(check if claim_of(check) in map(claim_of, images) else claim_of(check))
            while (file := folder / f"{stem}.{form}") in files:
                stem += "-2"
            files[file] = each
            image = Image(f"{folder.name}/{file.name}", each.title, each.picture.about, each.caption)
            images.setdefault(check, []).append(image)
    return render(report, images), files


def illustrated_files(
    report: Report, path: Path, format: str = "md", paint: Painter = paint_all
) -> dict[Path, str | bytes]:
    """The text comes last, so that it never links a figure that is not yet there."""
    text, plates = illustrate(report, path, format)
    # LaTeX sets titles and captions itself.
    painted = paint(list(plates.values()), _FORMATS[format][1], format == "md")
    return {**dict(zip(plates, painted, strict=True)), path: text}


def write_markdown(report: Report, path: Path | str) -> list[Path]:
    """Write `report` to `path` and its figures beside it, with no training. Returns the files written."""
    files = illustrated_files(report, Path(path))
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
    write_whole(files)
    return list(files)
