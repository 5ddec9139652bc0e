"""Turn pieces into the grammar's tokens, and record how each name was used."""

from dataclasses import dataclass, replace
from typing import Literal

from lark import Token

from theorycheck.symbolic.parsing.brackets import pair_brackets
from theorycheck.symbolic.parsing.names import FONTS, Cursor, Stem, read_scripts, read_stem
from theorycheck.symbolic.parsing.pieces import Piece, cut, word_of
from theorycheck.symbolic.parsing.source import Source
from theorycheck.symbolic.parsing.vocabulary import (
    ACCENTS,
    ADVICE,
    BRACKETS,
    FUNCTIONS,
    LETTERS,
    ORDERS,
    RELATIONS,
    UNSUPPORTED_FUNCTIONS,
)

_TYPES = {
    **dict.fromkeys(RELATIONS, "RELATION"),
    **dict.fromkeys(BRACKETS, "OPEN"),
    **dict.fromkeys(BRACKETS.values(), "CLOSE"),
    **{r"\lvert": "OPEN_BAR", r"\rvert": "CLOSE_BAR", "|": "BAR"},
    **{"+": "SIGN", "-": "SIGN", "*": "TIMES", "/": "OVER", "^": "POWER"},
    **{",": "COMMA", "∧": "AND", "∈": "IN", "∞": "INFINITY"},
}
_RADICALS = {"√": "sqrt", "∛": "cbrt"}


@dataclass(frozen=True)
class Use:
    """One occurrence of a name. Some readings are safe only in the light of the whole problem."""

    role: Literal["variable", "declared", "letters", "norm", "order", "before-sum", "before-bracket"]
    """`declared` is \\mathrm{SNR}; `letters` is a LaTeX word read as a product."""
    name: str
    source: Source
    at: int
    norm: str = ""


def scan(source: Source) -> tuple[list[Token], list[Use]]:
    scanner = _Scanner(source)
    while scanner.cursor.rest:
        scanner.step()
    return pair_brackets(source, scanner.tokens), scanner.uses


class _Scanner:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.cursor = Cursor(source, cut(source))
        self.tokens: list[Token] = []
        self.uses: list[Use] = []

    def emit(self, kind: str, text: str, at: int) -> None:
        self.tokens.append(Token(kind, text, start_pos=at))

    def step(self) -> None:
        cursor, piece = self.cursor, self.cursor.peek()
        word = word_of(piece) or ""
        if piece.text == "‖" or self.at_typed_norm():
            self.norm()
        elif piece.text in _TYPES:
            self.emit(_TYPES[piece.text], cursor.take().text, piece.at)
        elif piece.is_number:
            self.emit("NUMBER", cursor.take().text, piece.at)
        elif piece.text in _RADICALS:
            self.emit("FUNCTION", _RADICALS[cursor.take().text], piece.at)
        elif piece.text in (r"\frac", r"\sqrt"):
            self.command()
        elif piece.text == "~" and self.source.is_latex and cursor.peek(1).text not in ORDERS:
            cursor.take()
        elif piece.text in ADVICE:
            raise self.source.error(piece.at, f"{piece.text} {ADVICE[piece.text]}")
        elif word.lower() in UNSUPPORTED_FUNCTIONS:
            raise self.source.error(piece.at, f"the function {word} is not supported")
        elif word in LETTERS or word.lower() in FUNCTIONS or word in ORDERS:
            self.name()
        elif piece.is_word and self.source.is_latex and len(word) > 1:
            self.uses.append(Use("letters", word, self.source, piece.at))
            cursor.take()
            cursor.put_back([Piece(letter, piece.at + i) for i, letter in enumerate(word)])
        elif piece.is_word or piece.text in FONTS or piece.text in ACCENTS:
            self.name()
        elif word:
            raise self.source.error(piece.at, f"unknown LaTeX command {piece.text}")
        else:
            character = self.source.text[piece.at]
            shown = repr(character) if character.isprintable() else f"U+{ord(character):04X}"
            raise self.source.error(piece.at, f"the character {shown} is not read here")

    def command(self) -> None:
        """\\frac or \\sqrt. As in TeX, an argument without braces is one character: \\frac12."""
        cursor = self.cursor
        piece = cursor.take()
        if piece.text == r"\sqrt" and cursor.peek().text == "[":
            self.emit("INDEXED_ROOT", "root", piece.at)
            return
        self.emit("ROOT" if piece.text == r"\sqrt" else "FRACTION", piece.text, piece.at)
        arguments: list[Piece] = []
        for _ in range(1 if piece.text == r"\sqrt" else 2):
            first = cursor.peek()
            if first.text == "{":
                arguments += cursor.take_argument()
            elif first.is_number or first.is_word or word_of(first) in LETTERS:
                single = cursor.take() if word_of(first) in LETTERS else cursor.take_start(1)
                arguments += [replace(single, text="{"), single, replace(single, text="}")]
        cursor.put_back(arguments)

    def name(self) -> None:
        cursor, at = self.cursor, self.cursor.peek().at
        stem = read_stem(cursor)
        if stem.word.lower() in UNSUPPORTED_FUNCTIONS:
            raise self.source.error(at, f"the function {stem.word} is not supported")
        if stem.word == "and":
            self.emit("AND", "∧", at)
        elif stem.word.lower() in FUNCTIONS and not stem.accents:
            self.function(stem.word.lower(), at)
        elif not self.order(stem, at):
            if r"\mathbf" in stem.fonts:
                raise self.source.error(at, "variables are real numbers; a vector is read only inside a norm")
            self.variable(stem, at)

    def function(self, name: str, at: int) -> None:
        self.emit("FUNCTION", name, at)
        if self.cursor.peek().text == "_":
            if name != "log":
                raise self.source.error(self.cursor.peek().at, f"{name} takes no subscript")
            self.emit("BASE", "_", self.cursor.take().at)
            base = self.cursor.peek()
            if base.is_word and word_of(base) not in LETTERS and self.source.is_latex:
                base = self.cursor.take_start(1)
                self.cursor.put_back([replace(base, text="{"), base, replace(base, text="}")])

    def order(self, stem: Stem, at: int) -> bool:
        """Read O, Omega and the rest, if a bracket follows. On their own they are variables."""
        tilde = self.cursor.peek().text == "~"
        if stem.word not in ORDERS or stem.accents not in ((), ("tilde",)):
            return False
        if self.cursor.peek(int(tilde)).text not in ("(", "[", "{", r"\{"):
            return False
        self.cursor.skip("~")
        self.emit("ORDER", stem.word + "~" * (tilde or bool(stem.accents)), at)
        self.uses.append(Use("order", stem.name, self.source, at))
        return True

    def variable(self, stem: Stem, at: int) -> None:
        name = stem.name + read_scripts(self.cursor, indexed=stem.name != "e")
        is_base = [token.type for token in self.tokens[-1:]] in (["BASE"], ["POWER"])
        if self.cursor.peek().text in ("(", "[") and not is_base:
            role: Literal["before-sum", "before-bracket"] = (
                "before-sum" if self.at_sum() else "before-bracket"
            )
            self.uses.append(Use(role, name, self.source, at))
        else:
            self.uses.append(Use("declared" if stem.fonts else "variable", name, self.source, at))
        self.emit("NAME", name, at)

    def at_sum(self) -> bool:
        """Whether the bracket that comes next holds a sum, as in p(1 - p)."""
        depth, previous = 0, ""
        for piece in self.cursor.rest:
            if depth == 1 and piece.text in ("+", "-") and previous not in ("(", "[", "^"):
                return True
            depth += (piece.text in BRACKETS) - (piece.text in BRACKETS.values())
            previous = piece.text
            if depth == 0:
                break
        return False

    def at_typed_norm(self) -> bool:
        """||w||, as against the nested bars of ||a| - |b||."""
        texts = [self.cursor.peek(i).text for i in range(12)]
        if texts[:2] != ["|", "|"] or "|" not in texts[2:]:
            return False
        end = texts.index("|", 2)
        return texts[end + 1 : end + 3] == ["|", "_"]

    def norm(self) -> None:
        """The norm of one vector is some number that is not negative, so it is read as |w|."""
        cursor, at = self.cursor, self.cursor.peek().at
        fence = ["‖"] if cursor.peek().text == "‖" else ["|", "|"]
        problem = self.source.error(at, "only the norm of a single name is read; give this norm a name")
        for _ in fence:
            cursor.take()
        first = cursor.peek()
        if not (first.is_word or word_of(first) in LETTERS or first.text in (*FONTS, *ACCENTS)):
            raise problem
        stem = read_stem(cursor)
        name = stem.name + read_scripts(cursor)
        is_product = len(stem.word) > 1 and stem.word.partition("_")[0] not in LETTERS and not stem.fonts
        if is_product or name in ("e", "pi") or not all(cursor.skip(bar) for bar in fence):
            raise problem
        self.uses.append(Use("norm", name, self.source, at, read_scripts(cursor, indexed=False)))
        for kind, text in (("OPEN_BAR", r"\lvert"), ("NAME", name), ("CLOSE_BAR", r"\rvert")):
            self.emit(kind, text, at)
