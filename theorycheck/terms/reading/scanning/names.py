"""Assemble a variable's name from its letter, font, accents, subscripts and labels."""

import re
from collections import deque
from dataclasses import dataclass, replace
from itertools import takewhile

from theorycheck.errors import InputError
from theorycheck.terms.reading.scanning.lexemes import Lexeme, spelled
from theorycheck.terms.reading.source import SourceText
from theorycheck.terms.reading.spellings import ACCENTS, FONTS, FUNCTIONS, LABELS, LETTERS, is_function

_IN_SUBSCRIPT = frozenset(",+-*/()'_^")


@dataclass(frozen=True)
class Stem:
    """A name before its scripts."""

    word: str
    accents: tuple[str, ...] = ()
    fonts: tuple[str, ...] = ()
    inner_scripts: str = ""
    """Those under an accent, so that \\bar{x_1} and \\bar{x}_1 are one name."""

    @property
    def name(self) -> str:
        script = ["cal"] * (r"\mathcal" in self.fonts)
        return "_".join((self.word, *script, *self.accents)) + self.inner_scripts

    @property
    def is_word(self) -> bool:
        """Whether it has several letters, and no font to show that they are one name."""
        return len(self.word) > 1 and self.word not in LETTERS and not self.fonts


class Cursor:
    """The lexemes that are still to be read."""

    def __init__(self, source: SourceText, lexemes: list[Lexeme]) -> None:
        self.source = source
        self.rest = deque(lexemes)

    def peek(self, ahead: int = 0) -> Lexeme:
        return self.rest[ahead] if ahead < len(self.rest) else Lexeme(self.source, len(self.source.text), "")

    def take(self) -> Lexeme:
        if not self.rest:
            raise self.source.cut_short()
        return self.rest.popleft()

    def skip(self, text: str) -> bool:
        return self.peek().text == text and bool(self.take())

    def put_back(self, lexemes: list[Lexeme]) -> None:
        self.rest.extendleft(reversed(lexemes))

    def take_start(self, length: int) -> Lexeme:
        """The first characters of the next lexeme."""
        lexeme = self.take()
        rest = Lexeme(self.source, lexeme.at + length, lexeme.text[length:])
        if rest.text and not (rest.is_word or rest.is_number):
            raise lexeme.error("where this ends is ambiguous; put it in braces")
        self.put_back([rest] if rest.text else [])
        return replace(lexeme, text=lexeme.text[:length])

    def take_argument(self) -> list[Lexeme]:
        """A group with its braces, or else one lexeme."""
        taken = [self.take()]
        depth = int(taken[0].text == "{")
        while depth:
            if not self.rest:
                raise taken[0].error("this { is never closed")
            taken.append(self.take())
            depth += {"{": 1, "}": -1}.get(taken[-1].text, 0)
        return taken


def read_stem(cursor: Cursor, depth: int = 0) -> Stem:
    lexeme = cursor.take()
    lexeme.check_depth(depth)
    if lexeme.text in ACCENTS or lexeme.text in FONTS:
        inner = read_stem(cursor, depth + 1)
        if lexeme.text in FONTS:
            return replace(inner, fonts=(*inner.fonts, lexeme.text))
        if inner.is_word:
            raise lexeme.error("an accent goes on one letter, as in \\hat{x} y")
        return replace(inner, accents=(*inner.accents, ACCENTS[lexeme.text]))
    if lexeme.text == "{":
        inner = read_stem(cursor, depth + 1)
        if cursor.peek().text == "_":
            inner = replace(inner, inner_scripts=inner.inner_scripts + read_scripts(cursor))
        if not cursor.skip("}"):
            raise cursor.peek().error("expected }: a font or an accent takes one name")
        return inner
    if not (lexeme.is_name or is_function(lexeme.word)):
        raise lexeme.error("expected a letter here")
    return Stem(lexeme.word)


def is_one_name(source: SourceText, lexemes: list[Lexeme]) -> bool:
    cursor = Cursor(source, lexemes)
    try:
        stem = read_stem(cursor)
        read_scripts(cursor)
    except InputError:
        return False
    return not cursor.rest and not stem.is_word


def read_scripts(cursor: Cursor, *, indexed: bool = True) -> str:
    """Subscripts, primes and labels, in one spelling. A power among them is left to be read next."""
    subscripts, marks, label, tag = "", "", "", ""
    power: list[Lexeme] = []
    while True:
        if cursor.skip("'"):
            marks += "'"
        elif cursor.skip("_"):
            subscripts += "_" + _subscript(cursor)
        elif cursor.peek().text == "^" and not power and cursor.peek(1).text:
            raised = [cursor.take(), *cursor.take_argument()]
            raised += cursor.take_argument() if raised[1].text in FONTS else []
            primes, inner = _leading_primes([each for each in raised[1:] if each.text not in ("{", "}")])
            text = spelled(inner)
            if text == "*" or (primes and not text):
                marks += primes + text
            elif indexed and re.fullmatch(r"[*'][0-9]", primes + text):
                marks += (primes + text)[0]
                power = [raised[0], raised[1], inner[-1], raised[-1]]
            elif indexed and cursor.peek().text != "(" and (word := _label(inner)):
                tag += f"_{word}"
            elif indexed and not label and len(raised) > 2 and _is_iterate(inner):
                marks += primes
                label = "^{" + _index(raised[raised.index(inner[0]) : -1]) + "}"
            elif len(raised) > 2 or raised[1].is_number or (indexed and cursor.source.is_latex):
                power = raised
            else:
                cursor.put_back(raised)
                break
        else:
            break
    cursor.put_back(power)
    return "_star" * marks.count("*") + tag + subscripts + "'" * marks.count("'") + label


def _leading_primes(lexemes: list[Lexeme]) -> tuple[str, list[Lexeme]]:
    """Split the primes off a superscript. Converted papers spell one as {}^{\\prime}."""
    marks = list(takewhile(lambda lexeme: lexeme.text in ("^", "'"), lexemes))
    primes = spelled(marks).replace("^", "")
    return primes, lexemes[len(marks) :] if primes else lexemes


def _label(lexemes: list[Lexeme]) -> str:
    """The word of w^{\\text{new}} or x^{\\max}, which is part of the name."""
    texts = [lexeme.text for lexeme in lexemes]
    if len(lexemes) == 1 and lexemes[0].word in LABELS:
        return texts[0].lstrip("\\")
    if len(texts) != 2 or texts[0] != r"\mathrm" or not lexemes[1].is_word:
        return ""
    if texts[1] in ("T", "H"):
        raise lexemes[0].error("variables are real numbers, with no transpose")
    return texts[1]


def _is_iterate(lexemes: list[Lexeme]) -> bool:
    """Whether a superscript is like (0) or (t + 1), which number iterates, and not (1/2) or (1 - p)."""
    lexemes = [lexeme for lexeme in lexemes if lexeme.text not in FONTS]
    texts = [lexeme.text for lexeme in lexemes]
    if len(texts) < 3 or (texts[0], texts[-1]) != ("(", ")") or {")", "/", r"\frac"} & set(texts[:-1]):
        return False
    if len(texts) == 5 and texts[2] in ("+", "-") and lexemes[1].word and lexemes[3].word:
        advice = "this may be an iterate or a power; write x_t or x^t"
        return not lexemes[0].choose(tuple(texts), advice)
    return bool(lexemes[1].word) or (len(texts) == 3 and texts[1].isdigit())


def _subscript(cursor: Cursor) -> str:
    first = cursor.peek()
    if first.text == "{" or first.text in FONTS:
        lexemes = [cursor.take()] if first.text in FONTS else []
        text = _index(lexemes + cursor.take_argument())
        if not text:
            raise first.error("this subscript is empty")
        is_simple = text.isdigit() or (text.isascii() and text.isalnum() and text[0].isalpha())
        return text if is_simple else "{" + text + "}"
    if first.is_number and first.text[0] != ".":
        return cursor.take_start(len(first.text) - len(first.text.lstrip("0123456789"))).text
    if cursor.skip("∞"):
        return "inf"
    if first.text == "*" or (first.text in ("+", "-") and cursor.source.is_latex):
        return "{" + cursor.take().text + "}"
    if not (first.is_name or first.word in FUNCTIONS):
        raise first.error("expected a subscript: a letter, a number or {...}")
    return cursor.take().word


def _index(lexemes: list[Lexeme]) -> str:
    """An index as plain text. Inner braces stay, so that x_{a_{bc}} and x_{a_b c} differ."""
    parts: list[str] = []
    kept: list[bool] = []
    for position, lexeme in enumerate(lexemes):
        if lexeme.text == "{":
            after_script = position > 0 and lexemes[position - 1].text in ("_", "^")
            kept.append(after_script and [p.text for p in lexemes[position + 2 : position + 3]] != ["}"])
            parts += ["{"] * kept[-1]
        elif lexeme.text == "}" and kept:
            parts += ["}"] * kept.pop()
        elif lexeme.word:
            parts += [lexeme.word] * (lexeme.text not in FONTS)
        elif lexeme.is_number or lexeme.text in _IN_SUBSCRIPT:
            parts.append(lexeme.text)
        elif lexeme.text == "∞":
            parts.append("inf")
        else:
            raise lexeme.error("this is not read inside an index; use a shorter name")
    return "".join(parts)
