"""A Markdown report as files: the text, and its figures in a folder beside it."""

import re
from pathlib import Path

from theorycheck.account.picture import Picture
from theorycheck.files import write_whole
from theorycheck.report.markdown import render_markdown
from theorycheck.report.markdown_evidence import Image
from theorycheck.report.model import Report
from theorycheck.report.pictures.choosing import pictures_in
from theorycheck.report.pictures.vector import svg


def figure_folder(markdown: Path) -> Path:
    return markdown.with_name(f"{markdown.stem}-figures")


def illustrate(report: Report, path: Path) -> tuple[str, dict[Path, Picture]]:
    """The Markdown for `path`, and the picture that belongs in each file that it links."""
    folder = figure_folder(path)
    pictures: dict[Path, Picture] = {}
    images: dict[str, list[Image]] = {}
    chosen = pictures_in(report)
    for claim in report.claims:
        for number, (name, picture) in enumerate(chosen[claim.id]):
            stem = re.sub(r"[^\w.-]", "-", name if number else claim.id).lstrip(".")
            while (file := folder / f"{stem}.svg") in pictures:
                stem += "-2"
            pictures[file] = picture
            owner = name if name in {check.id for check in claim.checks} else claim.id
            text = f"{picture.title}. {picture.about} {picture.caption}"
            images.setdefault(owner, []).append(Image(f"{folder.name}/{file.name}", text))
    return render_markdown(report, images), pictures


def markdown_files(report: Report, path: Path) -> dict[Path, str | bytes]:
    """The text comes last, so that it never links a figure that is not yet there."""
    text, pictures = illustrate(report, path)
    return {**{file: svg(picture) for file, picture in pictures.items()}, path: text}


def write_markdown(report: Report, path: Path | str) -> list[Path]:
    """Write `report` to `path` and its figures beside it, with no training. Returns the files written."""
    files = markdown_files(report, Path(path))
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
    write_whole(files)
    return list(files)
