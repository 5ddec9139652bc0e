"""From a file to a paper, whatever its format."""

import re
from pathlib import Path

from theorycheck.errors import InputError
from theorycheck.paper.characters import contents, decoded
from theorycheck.paper.latex.document import outline_of_latex
from theorycheck.paper.latex.sources import main_file
from theorycheck.paper.lines import outline_of_text
from theorycheck.paper.linking import linked
from theorycheck.paper.markdown import outline_of_markdown
from theorycheck.paper.model import Outline, Paper, Stated
from theorycheck.paper.pdf import outline_of_pdf

MOST_STATEMENTS = 2000


def _outline(path: Path) -> Outline:
    data, suffix = contents(path), path.suffix.lower()
    if re.search(rb"(?m)^\s*%PDF-\d", data[:1024]):
        return outline_of_pdf(data, path)
    if suffix == ".pdf":
        raise InputError(f"{path} is not a PDF, though its name says so")
    text = decoded(data, path)
    if suffix in (".md", ".markdown", ".mmd", ".qmd", ".rmd"):
        return outline_of_markdown(text)
    if suffix in (".tex", ".ltx", ".latex") or re.search(r"(?m)^ *\\(documentclass|newtheorem)\b", text):
        return outline_of_latex(text, path)
    return outline_of_text(text)


def read_paper(path: Path) -> Paper:
    """The numbered statements of a LaTeX source or its folder, a PDF, Markdown or plain text."""
    outline = _outline(main_file(path) if path.is_dir() else path)
    if sum(isinstance(part, Stated) for part in outline.parts) > MOST_STATEMENTS:
        raise InputError(f"{path} has more than the limit of {MOST_STATEMENTS} statements")
    if not (statements := linked(outline)):
        raise InputError(
            f'{path} has no numbered statements, such as a paragraph that begins "Theorem 1." '
            "or a theorem environment"
        )
    return Paper(outline.title, statements)
