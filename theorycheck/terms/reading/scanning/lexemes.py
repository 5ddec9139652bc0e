"""Lexemes, with one spelling for each sign. Unicode is respelled as LaTeX."""

import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import groupby

from theorycheck.terms.reading.scanning.splitting import LATEX, NUMBER, lex
from theorycheck.terms.reading.source import SourceText
from theorycheck.terms.reading.spellings import LAYOUT, LETTERS, ORDERS, SHAPES, SYNONYMS

_COMBINING = {"\u0303": r"\tilde", "\u0302": r"\hat", "\u0304": r"\bar", "\u0305": r"\bar"}
_INVISIBLE = frozenset("\u200b\u2060\u2061\u2062\ufeff")
_SIZED_BARS = {r"\left": r"\lvert", r"\right": r"\rvert"}


@dataclass(frozen=True)
class Lexeme:
    text: str
    at: int
    """Its index in the source."""

    @property
    def is_word(self) -> bool:
        return self.text.isascii() and self.text.isalnum() and self.text[0].isalpha()

    @property
    def is_number(self) -> bool:
        return re.fullmatch(NUMBER, self.text) is not None

    @property
    def word(self) -> str:
        """The word that it spells, if any: `sigma` for both sigma and \\sigma."""
        word = self.text.removeprefix("\\")
        return word if word[:1].isascii() and word[:1].isalpha() else ""

    @property
    def is_name(self) -> bool:
        """A word, or the command of a letter."""
        return self.is_word or self.word in LETTERS


def cut(source: SourceText) -> list[Lexeme]:
    lexemes: list[Lexeme] = []
    spaced, sized = False, ""
    raw = _raw(source)
    for lexeme, following in zip(raw, [*raw[1:], None], strict=False):
        text = SYNONYMS.get(lexeme.text, lexeme.text)
        after_order = bool(lexemes) and not spaced and lexemes[-1].word in ORDERS
        before_order = following is not None and following.word in ORDERS
        is_tie = text == "~" and source.is_latex and not (after_order or before_order)
        if text == "&" and not source.is_latex:
            lexemes.append(Lexeme("∧", lexeme.at))
        elif text in _SIZED_BARS:
            sized = text
        elif is_tie or text in LAYOUT or text in _INVISIBLE or text.lstrip("\\").isspace():
            spaced = True
        elif text == "~" and before_order and not source.is_latex:
            lexemes.append(Lexeme(r"\tilde", lexeme.at))
        elif text in _COMBINING and lexemes and lexemes[-1].is_word:
            letter = lexemes.pop()
            lexemes += [replace(letter, text=_COMBINING[text]), letter]
        else:
            if sized and text == "|":
                text = _SIZED_BARS[sized]
            lexemes.append(Lexeme(text.replace("−", "-"), lexeme.at))
            spaced, sized = False, ""
    if lexemes and lexemes[-1].text in (".", ","):
        lexemes.pop()  # the punctuation of the sentence that the formula was copied from
    return lexemes


def _raw(source: SourceText) -> list[Lexeme]:
    lexemes: list[Lexeme] = []
    typed = (Lexeme(_shape(source, text, at), at) for text, at in lex(source))
    for script, run in groupby(typed, lambda lexeme: _script(lexeme.text)):
        if script:
            raised = list(run)
            text, at = unicodedata.normalize("NFKC", "".join(each.text for each in raised)), raised[0].at
            inner = [each for part in LATEX.findall(text) for each in _respell(_shape(source, part, at))]
            lexemes += [Lexeme(each, at) for each in (script, "{", *inner, "}")]
        else:
            lexemes += [Lexeme(text, lexeme.at) for lexeme in run for text in _respell(lexeme.text)]
    return lexemes


def _shape(source: SourceText, text: str, at: int) -> str:
    """A letter's second shape is the same letter, unless the problem has both: then it may be another."""
    for letter, glyphs in SHAPES.items():
        usual, variant = glyphs[0], glyphs[1]
        if text in (variant, f"\\var{letter}", f"var{letter}"):
            has_both = usual in source.reading.text or f"\\{letter}" in source.reading.text
            advice = f"both shapes of {letter} occur; use one shape, or rename one"
            return f"var{letter}" if has_both and source.choose(letter, at, advice) else f"\\{letter}"
    return text


def _script(text: str) -> str:
    """`^` for a raised character, `_` for a lowered one."""
    form = unicodedata.decomposition(text) if len(text) == 1 and text not in "ªº™℠" else ""
    return "^" if form.startswith("<super>") else "_" if form.startswith("<sub>") else ""


def _respell(text: str) -> list[str]:
    if text in SYNONYMS or text[0] == "\\" or text.isascii() or len(text) > 1:
        return [text]
    if unicodedata.decomposition(text).startswith("<fraction>"):
        top, _, bottom = unicodedata.normalize("NFKD", text).partition("⁄")
        return [r"\frac", "{", top, "}", "{", bottom, "}"] if bottom else [text]
    name = unicodedata.name(text, "")
    if "DOUBLE-STRUCK" in name:
        return [r"\mathbb", *["R"] * (text == "ℝ")]
    if "FRAKTUR" in name or "BLACK-LETTER" in name:
        return [text]
    font = [r"\mathbf"] if "BOLD" in name else [r"\mathcal"] if "SCRIPT " in name and text != "ℓ" else []
    first, *marks = list(text if text == "ℓ" else unicodedata.normalize("NFKD", text))
    letter = _letter(first)
    if letter and all(mark in _COMBINING for mark in marks):
        return [*font, letter, *marks]
    if not marks and not first.isdigit() and (first.isascii() or first in SYNONYMS):
        return [first]
    return [text]


def _letter(character: str) -> str | None:
    if character.isascii():
        return character if character.isalpha() else None
    if character in "ℓ∆":
        return "ell" if character == "ℓ" else "Delta"
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, ""))
    if greek is None:
        return None
    letter = greek[2].lower().replace("lamda", "lambda")
    letter = letter if greek[1] == "SMALL" else letter.capitalize()
    return letter if letter in LETTERS else None
