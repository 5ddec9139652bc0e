"""Reading a PDF in the order in which it was typeset, which keeps columns apart."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTCurve, LTFigure, LTItem
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from theorycheck.errors import InputError
from theorycheck.paper.characters import normalised
from theorycheck.paper.lines import Line, outline_of_lines
from theorycheck.paper.model import Outline

MOST_PAGES = 500
_BOLD = re.compile(r"bold|medi|demi|bx|cmb\d|csc|sfcc|caps|TB$", re.I)
_ACCENTED = re.compile("([´¨˜˘˝]) ?([A-Za-z])")
# TeX's bitmap fonts name no characters. These are the places of the ligatures and the dash in them.
_UNNAMED = {f"(cid:{k})": text for k, text in {12: "fi", 21: "–", 27: "ff", 28: "fi", 29: "fl"}.items()}


class _Glyph(NamedTuple):
    text: str
    font: str
    size: float
    left: float
    right: float
    baseline: float


def _glyphs(items: Sequence[LTItem]) -> Iterator[_Glyph]:
    side = None
    for item in items:
        if isinstance(item, LTChar) and item.upright:
            text = _UNNAMED.get(item.get_text(), item.get_text())
            # A bitmap font does not give its size.
            size = item.size if item.size > 2 else 10
            yield _Glyph(text, str(item.fontname), round(size, 1), item.x0, item.x1, item.matrix[5])
            side = None
        elif isinstance(item, LTFigure):
            yield from _glyphs(list(item))
        elif isinstance(item, LTCurve) and 4 < item.height < 10:
            # The box that ends a proof is drawn: as one square, or as four rules.
            width = item.x1 - (side.x0 if side and abs(side.y0 - item.y0) < 0.1 else item.x0)
            if 0.8 < width / item.height < 1.2:
                yield _Glyph("∎", "", 10, item.x0, item.x1, item.y0)
            side = item


def _pages(data: bytes, path: Path) -> list[list[_Glyph]]:
    # It logs each flaw of a font or a colour, none of which bears on the text.
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    resources = PDFResourceManager()
    device = PDFPageAggregator(resources)
    read = []
    try:
        pages = list(islice(PDFPage.get_pages(io.BytesIO(data)), MOST_PAGES + 1))
        for page in pages if len(pages) <= MOST_PAGES else ():
            PDFPageInterpreter(resources, device).process_page(page)
            read.append(list(_glyphs(list(device.get_result()))))
    except PDFEncryptionError:
        raise InputError(f"{path} is encrypted; save a copy with no password") from None
    except Exception as error:  # A damaged file ends in almost any of Python's own errors.
        raise InputError(f"{path} is a damaged PDF ({type(error).__name__})") from None
    if not read:
        raise InputError(f"{path} has " + (f"over the limit of {MOST_PAGES} pages" if pages else "no pages"))
    return read


def _rows(page: Sequence[_Glyph]) -> Iterator[list[_Glyph]]:
    rows: list[list[_Glyph]] = []
    for glyph in page:
        row = rows[-1] if rows else [glyph]
        em = max(glyph.size, row[0].size)
        if rows and abs(glyph.baseline - row[0].baseline) < 0.7 * em and glyph.left > row[-1].left - 2 * em:
            row.append(glyph)
        else:
            rows.append([glyph])
    for row in rows:
        # The numbers of pages stand alone, and those of lines are smaller than the line.
        start = next((k for k, glyph in enumerate(row) if not glyph.text.isdigit()), None)
        if start is not None:
            yield row[start:] if row[0].size < row[start].size - 1 else row


def _text(row: Sequence[_Glyph]) -> str:
    text = row[0].text + "".join(" " * (b.left - a.right > 0.12 * b.size) + b.text for a, b in pairwise(row))
    # TeX sets an accent before its letter, as a character of its own.
    text = _ACCENTED.sub(lambda match: match[2] + normalize("NFKD", match[1])[-1], text)
    return " ".join(normalised(text).split())


def _title(rows: Sequence[Sequence[_Glyph]], body_size: float) -> str:
    """The first run of lines in the largest type."""
    largest = max((row[0].size for row in rows), default=0)
    places = [k for k, row in enumerate(rows) if row[0].size == largest > body_size]
    return " ".join(_text(rows[k]) for count, k in enumerate(places) if k == places[0] + count).rstrip("*∗† ")


def outline_of_pdf(data: bytes, path: Path) -> Outline:
    pages = [list(_rows(page)) for page in _pages(data, path)]
    rows = [row for page in pages for row in page]
    if not any(glyph.text.isalpha() for row in rows for glyph in row):
        raise InputError(f"{path} has no text, and may be a scan; run OCR on it, or give the LaTeX source")
    if (blank := pages.count([])) > len(pages) / 4:
        logging.getLogger("theorycheck").warning("%d of the %d pages have no text to read", blank, len(pages))
    font, size = Counter((glyph.font, glyph.size) for row in rows for glyph in row).most_common(1)[0][0]
    lines = []
    for above, row in pairwise([rows[0], *rows]):
        if above[0].baseline - row[0].baseline > 1.45 * size:
            lines.append(Line(""))
        bold = bool(_BOLD.search(row[0].font.rpartition("+")[2]))
        lines.append(Line(_text(row), bold if bold or row[0].font == font else None))
    return outline_of_lines(lines, _title(pages[0], size))
