"""Keeping anyone's prose to a number of words, counted as a reader gets them."""

import re
from collections.abc import Sequence

from theorycheck.report.notation import Notation

_SHORTENED = ("e.g.", "i.e.", "Eq.", "Eqs.", "Fig.", "Sec.", "cf.", "vs.", "et al.")
_SENTENCE_END = re.compile(r"(?<=[.?!])" + "".join(f"(?<!{re.escape(x)})" for x in _SHORTENED) + r"\s+")
_FEWEST = 12
"""The words to which a part may be cut, to make room for the others."""


def sentences(text: str) -> list[str]:
    return [each for each in _SENTENCE_END.split(text.strip()) if each]


def opening(text: str) -> str:
    """The first sentence."""
    return next(iter(sentences(text)), "")


def stopped(text: str) -> str:
    """With a full stop, if it has none."""
    text = text.strip()
    return text + "." * bool(text and text[-1] not in ".?!…")


def length(text: str, notation: Notation) -> int:
    return len(notation.text(text).split())


def cut(text: str, most: int, notation: Notation) -> str:
    """At the end of a sentence; or, if the first is too long, within that."""
    kept: list[str] = []
    for each in sentences(text):
        if length(" ".join([*kept, each]), notation) > most:
            break
        kept.append(each)
    if kept:
        return " ".join(kept)
    words = text.split()[:most]
    while length(shortened := " ".join(words) + "…" * bool(words), notation) > most:
        words.pop()
    return shortened


def fitted(parts: Sequence[str], most: int, notation: Notation) -> list[str]:
    """Within `most` words in all. The longest gives way first, by a whole sentence if it has several."""
    kept = list(parts)
    while (excess := sum(sizes := [length(each, notation) for each in kept]) - most) > 0:
        k = max(range(len(kept)), key=lambda k: (len(sentences(kept[k])) > 1, sizes[k]))
        fewest = min(_FEWEST, sizes[k] - 1)
        shorter = " ".join(sentences(kept[k])[:-1])
        kept[k] = shorter or cut(kept[k], max(sizes[k] - excess, fewest), notation)
    return kept
