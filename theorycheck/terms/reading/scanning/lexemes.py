"""Cut text into numbers, words and signs, with one spelling for each. Unicode is respelled as LaTeX."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from theorycheck.terms.reading.scanning.layout import bare
from theorycheck.terms.reading.source import SourceText, Span
from theorycheck.terms.reading.spellings import (
    ACCENTS,
    LAYOUT,
    LETTERS,
    ORDERS,
    SHAPES,
    SYNONYMS,
    is_function,
)

_NUMBER = r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?"
_SIGN = r"\\[A-Za-z]+|\\.|\*\*|[<>=!:]=|[<>]~|=[<>]|<<|>>|&&|."
_PLAIN = re.compile(rf"{_NUMBER}|[A-Za-z][A-Za-z0-9]*|{_SIGN}", re.DOTALL)
_LATEX = re.compile(rf"{_NUMBER}|log(?:2|10)(?=\()|[A-Za-z]+|{_SIGN}", re.DOTALL)
_THIN = r"(?:\\[,;: ]|\\thinspace|[~\u2009\u202f]) ?"
_GROUPED = re.compile(
    rf"(?:[1-9][0-9]{{0,2}}(?:(?:{_THIN}|\{{,\}}|,\\!)[0-9]{{3}})+(?:\.[0-9]+)?"
    rf"|[0-9]+\.[0-9]{{3}}(?:{_THIN}[0-9]{{3}})*{_THIN}[0-9]{{1,3}})(?![0-9])"
)
_EULER = re.compile(r"(?<![A-Za-z\\_0-9])e(?![A-Za-z_^])")
_COMBINING = {"\u0303": r"\tilde", "\u0302": r"\hat", "\u0304": r"\bar", "\u0305": r"\bar"}
_INVISIBLE = frozenset("\u200b\u2060\u2061\u2062\ufeff")
_SIZED_BARS = {r"\left": r"\lvert", r"\right": r"\rvert"}


@dataclass(frozen=True)
class Lexeme(Span):
    text: str

    def respelled(self, *texts: str) -> list["Lexeme"]:
        return [Lexeme(self.source, self.at, text) for text in texts]

    @property
    def is_word(self) -> bool:
        return self.text.isascii() and self.text.isalnum() and self.text[0].isalpha()

    @property
    def is_number(self) -> bool:
        return re.fullmatch(_NUMBER, self.text) is not None

    @property
    def word(self) -> str:
        """The word that it spells, if any: `sigma` for both sigma and \\sigma."""
        word = self.text.removeprefix("\\")
        return word if word[:1].isascii() and word[:1].isalpha() else ""

    @property
    def is_name(self) -> bool:
        """A word, or the command of a letter."""
        return self.is_word or self.word in LETTERS


def spelled(lexemes: list[Lexeme]) -> str:
    """Without braces."""
    return "".join(lexeme.text for lexeme in lexemes if lexeme.text not in ("{", "}"))


def cut(source: SourceText) -> list[Lexeme]:
    lexemes: list[Lexeme] = []
    spaced, sized = False, ""
    for lexeme, following in pairwise([*_as_latex(source), Lexeme(source, 0, "")]):
        text = SYNONYMS.get(lexeme.text, lexeme.text)
        after_order = bool(lexemes) and not spaced and lexemes[-1].word in ORDERS
        before_order = following.word in ORDERS
        is_tie = text == "~" and source.is_latex and not (after_order or before_order)
        if text == "&" and not source.is_latex:
            lexemes += lexeme.respelled("∧")
        elif text in _SIZED_BARS:
            sized = text
        elif is_tie or text in LAYOUT or text in _INVISIBLE or text.lstrip("\\").isspace():
            spaced = True
        elif text == "~" and before_order and not source.is_latex:
            lexemes += lexeme.respelled(r"\tilde")
        elif text in _COMBINING and lexemes and lexemes[-1].is_word:
            lexemes[-1:] = lexemes[-1].respelled(_COMBINING[text], lexemes[-1].text)
        else:
            if sized and text == "|":
                text = _SIZED_BARS[sized]
            lexemes += lexeme.respelled(text.replace("−", "-"))
            spaced, sized = False, ""
    if lexemes and lexemes[-1].text in (".", ","):
        lexemes.pop()  # the punctuation of the sentence that the formula was copied from
    return lexemes


def _split(source: SourceText) -> Iterator[Lexeme]:
    """As typed. In LaTeX, a script or an accent takes one character."""
    text, pattern = bare(source.text), _LATEX if source.is_latex else _PLAIN
    at, previous, is_cut = 0, "", False
    while found := pattern.match(text, at):
        here, piece = Lexeme(source, at, found[0]), found[0]
        if re.fullmatch(r"[0-9.]+e[-+−][0-9]+", piece) and _is_multiple_of_e(here, previous):
            piece = piece.partition("e")[0]
        at += len(piece)
        is_single = _is_single(here, previous, piece, text[at:].lstrip()[:1])
        if is_single:
            piece, at = piece[0], here.at + 1
        elif previous not in ("^", "_") and (grouped := _GROUPED.match(text, here.at)):
            piece, at = re.sub("[^0-9.]", "", grouped[0]), grouped.end()
        if piece == "−" and _has_lost_power(here, previous):
            yield from here.respelled("^")
        if is_cut and piece[0].isdigit():
            # Braces make a factor of the 5 in 3^25, where a number would otherwise lack a sign before it.
            yield from here.respelled("{", piece.lstrip("0") or "0", "}")
        else:
            yield from here.respelled(_shape(here, piece))
        previous, is_cut = previous if piece.isspace() else piece, is_single


def _is_multiple_of_e(number: Lexeme, previous: str) -> bool:
    """2e-2 is 0.02, but beside 2(e - 1) it may be 2*e - 2."""
    source, (factor, _, rest) = number.source, number.text.partition("e")
    if previous in ("^", "_") and source.is_latex:
        return True
    if factor == "1" or not factor.isdigit() or len(rest) > 2:
        return False
    is_unusual = source.is_latex and (rest[0] == "+" or rest[1] == "1")
    is_likely = is_unusual or previous == "^" or _EULER.search(source.problem)
    advice = f"{number.text} is ambiguous; write {factor}*10^({rest}) or {factor}*e {rest[0]} {rest[1]}"
    return bool(is_likely and number.choose(number.text, advice))


def _has_lost_power(minus: Span, base: str) -> bool:
    """Text copied from a PDF has e−x for e^{-x}, and spaces around a true minus."""
    text, at = minus.source.text, minus.at
    is_tight = re.fullmatch(r"[\w)]−\w", text[at - 1 : at + 2]) and " " in text
    if minus.source.is_latex or not is_tight or base == "1" or re.search("[\\^²³⁻]", text):
        return False
    is_likely = base in ("e", "10") or re.search(" [+−] ", text) or re.match(r"\)−1\b", text[at - 1 :])
    return bool(
        is_likely and minus.choose((base, text[at + 1]), "a power may be lost; write x^(-1) or x - 1")
    )


def _is_single(here: Span, sign: str, piece: str, following: str) -> bool:
    """Whether `sign` takes only the first character of `piece`."""
    is_latex = here.source.is_latex
    if len(piece) == 1 or not (piece.isascii() and piece.isalnum()):
        return False
    is_base = is_latex and here.before.endswith("log_") and piece not in LETTERS
    if is_base and (not piece.isdigit() or following in ("", *"=<>+-")):
        return True  # The rest must be the argument, as in \log_bx.
    if piece.isdigit():
        return sign in ("^", "_") and _takes_one_digit(here, sign, piece, following)
    if not is_latex or piece in LETTERS or is_function(piece):
        return False
    if sign == "_" and piece.isalpha() and following != "_" and not _is_index_and_factor(here.source, piece):
        advice = f"this subscript is ambiguous; write _{{{piece}}} or _{piece[0]} {piece[1:]}"
        return bool(here.choose(("_", piece), advice))
    return sign in ("^", "_") or SYNONYMS.get(sign, sign) in (*ACCENTS, r"\mathcal")


def _takes_one_digit(here: Span, sign: str, digits: str, following: str) -> bool:
    """TeX prints 3^25 as 3² times 5, but whoever types it may mean 3^{25}."""
    is_latex, is_stacked = here.source.is_latex, sign == following == "^"
    if is_latex and (is_stacked or digits[0] == "0"):
        return digits[1] != "0"
    is_likely = (is_latex and sign == "^") or (digits[1] != "0" and (is_latex or is_stacked))
    advice = f"TeX gives {sign} one digit; write {sign}{{{digits}}} or {sign}{digits[0]} * {digits[1:]}"
    return is_likely and bool(here.choose((sign, digits), advice))


def _is_index_and_factor(source: SourceText, word: str) -> bool:
    """Whether the case of the letters, or the rest of the problem, shows that _tL is no single index."""
    if word[0].islower() and word[1].isupper():
        return True
    factors = re.sub(r"\\[A-Za-z]+|_(?:[A-Za-z]+|\{[^{}]*\})", " ", source.problem)
    return bool(re.search(rf"_\{{?{word[0]}(?![A-Za-z])", source.problem)) and set(word[1:]) <= set(factors)


def _as_latex(source: SourceText) -> Iterator[Lexeme]:
    for script, run in groupby(_split(source), lambda lexeme: _script(lexeme.text)):
        if script:
            raised = list(run)
            parts = _LATEX.findall(unicodedata.normalize("NFKC", spelled(raised)))
            inner = [each for part in parts for each in _respell(_shape(raised[0], part))]
            yield from raised[0].respelled(script, "{", *inner, "}")
        else:
            yield from (each for lexeme in run for each in lexeme.respelled(*_respell(lexeme.text)))


def _shape(place: Span, text: str) -> str:
    """A letter's second shape is the same letter, unless the problem has both: then it may be another."""
    for letter, shapes in SHAPES.items():
        if text in (shapes[1], f"\\var{letter}", f"var{letter}"):
            has_both = shapes[0] in place.source.problem or f"\\{letter}" in place.source.problem
            advice = f"both shapes of {letter} occur; use one shape, or rename one"
            return f"var{letter}" if has_both and place.choose(letter, advice) else f"\\{letter}"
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
