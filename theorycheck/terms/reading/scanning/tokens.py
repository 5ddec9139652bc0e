"""Turn lexemes into the grammar's tokens, and record how each name was used."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from theorycheck.errors import InputError
from theorycheck.terms.reading.nodes import ENDS_A_TERM, NOTHING, Node
from theorycheck.terms.reading.scanning.brackets import check_depth, pair_brackets
from theorycheck.terms.reading.scanning.lexemes import Lexeme, cut
from theorycheck.terms.reading.scanning.names import Cursor, Stem, is_one_name, read_scripts, read_stem
from theorycheck.terms.reading.source import SourceText
from theorycheck.terms.reading.spellings import (
    ACCENTS,
    ADVICE,
    BRACKETS,
    FONTS,
    KEYWORDS,
    LETTERS,
    ORDERS,
    RELATIONS,
    UNSUPPORTED_FUNCTIONS,
    is_function,
)

_TYPES = {
    **dict.fromkeys(RELATIONS, "RELATION"),
    **dict.fromkeys(BRACKETS, "OPEN"),
    **dict.fromkeys(BRACKETS.values(), "CLOSE"),
    **{r"\lvert": "OPEN_BAR", r"\rvert": "CLOSE_BAR", "|": "BAR"},
    **{"+": "SIGN", "-": "SIGN", "*": "TIMES", "/": "OVER", "^": "POWER"},
    **{",": "COMMA", "∧": "AND", "∈": "IN", "∞": "INFINITY", "∀": "FORALL", ":": "COLON"},
}
_RADICALS = {"√": "sqrt", "∛": "cbrt"}
_HALF_LINES = {"++": "(", ">0": "(", ">=0": "["}
"""The bracket at 0 of the reals with each of these scripts."""

Role = Literal["variable", "declared", "letters", "norm"]


@dataclass(frozen=True)
class Use:
    """One occurrence of a name. Some readings are safe only in the light of the whole problem."""

    role: Role
    """`declared` is \\mathrm{SNR}; `letters` is a LaTeX word read as a product."""
    name: str
    source: SourceText
    at: int
    norm: str = ""

    def error(self, message: str) -> InputError:
        return self.source.error(self.at, message)


def scan(source: SourceText) -> tuple[list[Node], list[Use]]:
    lexemes = cut(source)
    check_depth(source, lexemes)
    scanner = _Scanner(source, lexemes)
    while scanner.cursor.rest:
        scanner.step()
    return pair_brackets(source, scanner.tokens), scanner.uses


def _unbraced(lexemes: list[Lexeme]) -> str:
    return "".join(lexeme.text for lexeme in lexemes if lexeme.text not in ("{", "}"))


def _is_sum(lexemes: list[Lexeme]) -> bool:
    depth = 0
    for previous, lexeme in pairwise(lexemes):
        depth += (previous.text in BRACKETS) - (previous.text in BRACKETS.values())
        if depth == 0 and lexeme.text in ("+", "-") and previous.text not in ("^", "_"):
            return True
    return False


class _Scanner:
    def __init__(self, source: SourceText, lexemes: list[Lexeme]) -> None:
        self.source = source
        self.cursor = Cursor(source, lexemes)
        self.tokens: list[Node] = []
        self.uses: list[Use] = []
        self.bars = 0
        self.arguments: set[int] = set()
        """Where the arguments of each \\frac and \\sqrt start."""

    @property
    def previous(self) -> Node:
        return self.tokens[-1] if self.tokens else NOTHING

    def emit(self, kind: str, text: str, at: int) -> None:
        self.bars += kind == "BAR"
        self.tokens.append(Node(kind, text, at))

    def step(self) -> None:
        cursor, lexeme = self.cursor, self.cursor.peek()
        word = lexeme.word
        if lexeme.text == "‖" or self.at_typed_norm():
            self.norm()
        elif lexeme.text == "{" and self.unwrap():
            return
        elif lexeme.text in (r"\mathbb", r"\R") and self.previous.kind == "IN":
            self.reals()
        elif lexeme.text in (".", ";") and self.may_end_quantifier(lexeme):
            self.emit("COLON", cursor.take().text, lexeme.at)
        elif lexeme.text == "!=" and self.may_be_factorial(lexeme):
            raise self.source.error(
                lexeme.at, "factorials are not supported; put a space before != or write ≠"
            )
        elif lexeme.text in _TYPES:
            self.emit(_TYPES[lexeme.text], cursor.take().text, lexeme.at)
        elif lexeme.is_number:
            self.emit("NUMBER", cursor.take().text, lexeme.at)
        elif lexeme.text in _RADICALS:
            self.emit("FUNCTION", _RADICALS[cursor.take().text], lexeme.at)
        elif lexeme.text in (r"\frac", r"\sqrt"):
            self.command()
        elif lexeme.text in ADVICE or (word in UNSUPPORTED_FUNCTIONS and lexeme.text not in KEYWORDS):
            raise self.unsupported(lexeme.text, lexeme.at)
        elif word in LETTERS or is_function(word) or word in ORDERS or lexeme.text in KEYWORDS:
            self.name()
        elif lexeme.is_word and self.source.is_latex and len(word) > 1:
            self.uses.append(Use("letters", word, self.source, lexeme.at))
            cursor.take()
            cursor.put_back([Lexeme(letter, lexeme.at + i) for i, letter in enumerate(word)])
        elif lexeme.is_word or lexeme.text in FONTS or lexeme.text in ACCENTS:
            self.name()
        elif word:
            raise self.source.error(lexeme.at, f"unknown LaTeX command {lexeme.text}")
        elif lexeme.text.startswith("\\") and lexeme.text.isprintable():
            raise self.source.error(lexeme.at, f"{lexeme.text} is not read here")
        else:
            character = self.source.text[lexeme.at]
            shown = repr(character) if character.isprintable() else f"U+{ord(character):04X}"
            raise self.source.error(lexeme.at, f"the character {shown} is not read here")

    def may_end_quantifier(self, stop: Lexeme) -> bool:
        return bool(self.tokens) and self.tokens[0].kind == "FORALL" and self.cursor.peek(1).at > stop.at + 1

    def may_be_factorial(self, sign: Lexeme) -> bool:
        before = self.source.text[sign.at - 1 : sign.at]
        is_number = self.previous.kind == "NUMBER" and len(self.tokens) == 1
        is_tight = before.isalnum() or before in (")", "}")
        return self.source.text[sign.at] == "!" and is_tight and (self.source.is_latex or is_number)

    def reals(self) -> None:
        """The real line, or its positive half, as an interval."""
        cursor, sign = self.cursor, self.cursor.take()
        letter = "R" if sign.text == r"\R" else _unbraced(cursor.take_argument())
        script = _unbraced(cursor.take_argument()) if cursor.skip("_") or cursor.skip("^") else None
        if letter != "R" or script not in (None, "+", *_HALF_LINES) or cursor.peek().text in ("_", "^"):
            raise self.source.error(sign.at, "variables are real numbers; integers and vectors are not read")
        if script is None:
            start = ["(", "-", "∞"]
        else:
            advice = "R+ may or may not hold 0; write x > 0 or x >= 0"
            start = [_HALF_LINES.get(script) or "(["[self.source.choose("R+", sign.at, advice)], "0"]
        cursor.put_back([Lexeme(text, sign.at) for text in (*start, ",", "∞", ")")])

    def unsupported(self, text: str, at: int) -> InputError:
        return self.source.error(at, f"{text} {ADVICE.get(text, 'is not among the supported functions')}")

    def command(self) -> None:
        """\\frac or \\sqrt. As in TeX, an argument without braces is one character: \\frac12."""
        cursor = self.cursor
        lexeme = cursor.take()
        if lexeme.text == r"\sqrt" and cursor.peek().text == "[":
            self.emit("INDEXED_ROOT", "root", lexeme.at)
            return
        self.emit("ROOT" if lexeme.text == r"\sqrt" else "FRACTION", lexeme.text, lexeme.at)
        arguments: list[Lexeme] = []
        for _ in range(1 if lexeme.text == r"\sqrt" else 2):
            first = cursor.peek()
            self.arguments.add(first.at)
            if first.text == "{":
                arguments += cursor.take_argument()
            elif first.is_number or first.is_name:
                single = cursor.take() if first.word in LETTERS else cursor.take_start(1)
                arguments += [replace(single, text="{"), single, replace(single, text="}")]
        cursor.put_back(arguments)

    def unwrap(self) -> bool:
        """Drop the braces of {x}_1, so that the scripts belong to the name, and maybe those of 2{a + b}."""
        cursor, previous = self.cursor, self.previous
        takes_braces = previous.kind in ("FUNCTION", "POWER", "BASE", "ORDER") or previous.text == "]"
        if takes_braces or cursor.peek().at in self.arguments:
            return False
        group = cursor.take_argument()
        found = cursor.peek().text in ("_", "^", "'") and is_one_name(self.source, group[1:-1])
        is_factor = previous.kind in (*ENDS_A_TERM, "TIMES", "OVER") or previous.text == "-"
        is_factor |= cursor.peek().text not in ("", "+", "-", "}", ")", ",", *RELATIONS)
        if self.source.is_latex and is_factor and _is_sum(group[1:-1]):
            advice = "TeX prints no braces; write (a + b) for a bracket, or leave them out"
            found = bool(self.source.choose(_unbraced(group), group[0].at, advice))
        cursor.put_back(group[1:-1] if found else group)
        return found

    def name(self) -> None:
        cursor, at = self.cursor, self.cursor.peek().at
        stem = read_stem(cursor)
        if stem.name in KEYWORDS:
            self.emit(_TYPES[KEYWORDS[stem.name]], KEYWORDS[stem.name], at)
        elif stem.word in ADVICE or stem.word in UNSUPPORTED_FUNCTIONS:
            raise self.unsupported(stem.word, at)
        elif is_function(stem.word):
            if stem.name != stem.word:
                raise self.source.error(at, f"{stem.word} is a function, and takes no accent")
            self.function(stem.word.lower(), at)
        elif not self.order(stem, at):
            if r"\operatorname" in stem.fonts and self.cursor.peek().text in ("(", "[", "{"):
                raise self.unsupported(stem.word, at)
            if re.match(r"\\(?:text[a-z]*|mbox)\s*\{(?:\s+\w+\s*|\w+\s+)\}", self.source.text[at:]):
                raise self.source.error(at, "words are not read; give only the formula")
            if r"\mathbf" in stem.fonts:
                raise self.source.error(at, "variables are real numbers; a vector is read only inside a norm")
            self.variable(stem, at)

    def function(self, name: str, at: int) -> None:
        """A function's base and power come in either order, and each ends where TeX would end it."""
        cursor = self.cursor
        self.emit("FUNCTION", name, at)
        scripts: dict[str, list[Lexeme]] = {}
        while cursor.peek().text in ("_", "^") and cursor.peek().text not in scripts:
            sign, first = cursor.peek(), cursor.peek(1)
            if sign.text == "_" and name != "log":
                raise self.source.error(sign.at, f"{name} takes no subscript")
            cursor.take()
            if first.text in ("(", "-"):
                scripts[sign.text] = [sign]
                break
            argument = cursor.take_argument()
            scripts[sign.text] = [sign, replace(first, text="{"), *argument, replace(first, text="}")]
        if "_" in scripts:
            self.emit("BASE", "_", scripts["_"].pop(0).at)
            if not scripts["_"] and "^" in scripts:
                raise self.source.error(cursor.peek().at, "put the base before the power, as in log_2^3(x)")
        cursor.put_back([*scripts.get("_", ()), *scripts.get("^", ())])

    def order(self, stem: Stem, at: int) -> bool:
        """Read O, Omega and the rest, if a bracket follows. On their own they are variables."""
        tilde = self.cursor.peek().text == "~"
        if stem.word not in ORDERS or stem.accents not in ((), ("tilde",)):
            return False
        if self.cursor.peek(int(tilde)).text not in ("(", "[", "{", r"\{"):
            return False
        self.cursor.skip("~")
        self.emit("ORDER", stem.word + "~" * (tilde or bool(stem.accents)), at)
        return True

    def variable(self, stem: Stem, at: int) -> None:
        is_constant = stem.name == "e" and not self.has_subscript()
        name = stem.name + read_scripts(self.cursor, indexed=not is_constant)
        self.uses.append(Use("declared" if stem.fonts else "variable", name, self.source, at))
        self.emit("NAME", name, at)

    def has_subscript(self) -> bool:
        """Of e, where it matters: the subscript in e^x_1 is that of x."""
        cursor = self.cursor
        if (cursor.peek().text, cursor.peek(1).text) != ("^", "{"):
            return cursor.peek().text == "_"
        power = [cursor.take(), *cursor.take_argument()]
        following = cursor.peek().text
        cursor.put_back(power)
        return following == "_"

    def at_typed_norm(self) -> bool:
        """||w||, as against the bars of ||a| - |b|| or |a||b||c|."""
        texts = [self.cursor.peek(i).text for i in range(12 if self.cursor.peek().text == "|" else 0)]
        if texts[:2] != ["|", "|"] or "|" not in texts[2:]:
            return False
        end = texts.index("|", 2)
        return end > 2 and texts[end + 1 : end + 2] == ["|"] and self.bars % 2 == 0

    def norm(self) -> None:
        """The norm of one vector is some number that is not negative, so it is read as |w|."""
        cursor, at = self.cursor, self.cursor.peek().at
        fence = ["‖"] if cursor.peek().text == "‖" else ["|", "|"]
        problem = self.source.error(at, "only the norm of a single name is read; give this norm a name")
        for _ in fence:
            cursor.take()
        first = cursor.peek()
        if not (first.is_name or first.text in (*FONTS, *ACCENTS)):
            raise problem
        stem = read_stem(cursor)
        name = stem.name + read_scripts(cursor)
        is_product = len(stem.word) > 1 and stem.word.partition("_")[0] not in LETTERS and not stem.fonts
        is_reserved = any(name in words for words in (("e", "pi"), ADVICE, KEYWORDS, UNSUPPORTED_FUNCTIONS))
        if is_product or is_reserved or is_function(name) or not all(cursor.skip(bar) for bar in fence):
            raise problem
        self.uses.append(Use("norm", name, self.source, at, read_scripts(cursor, indexed=False)))
        for kind, text in (("OPEN_BAR", r"\lvert"), ("NAME", name), ("CLOSE_BAR", r"\rvert")):
            self.emit(kind, text, at)
