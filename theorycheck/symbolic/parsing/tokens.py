"""Turn pieces into the grammar's tokens, and record how each name was used."""

from dataclasses import dataclass, replace
from typing import Literal

from lark import Token

from theorycheck.symbolic.parsing.brackets import check_depth, pair_brackets
from theorycheck.symbolic.parsing.names import FONTS, Cursor, Stem, is_one_name, read_scripts, read_stem
from theorycheck.symbolic.parsing.pieces import Piece, cut, word_of
from theorycheck.symbolic.parsing.source import Source
from theorycheck.symbolic.parsing.vocabulary import (
    ACCENTS,
    ADVICE,
    BRACKETS,
    FUNCTION_LETTERS,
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
    **{",": "COMMA", "∧": "AND", "∈": "IN", "∞": "INFINITY"},
}
_RADICALS = {"√": "sqrt", "∛": "cbrt"}

Role = Literal["variable", "declared", "letters", "norm", "order", "before-sum", "before-bracket"]


@dataclass(frozen=True)
class Use:
    """One occurrence of a name. Some readings are safe only in the light of the whole problem."""

    role: Role
    """`declared` is \\mathrm{SNR}; `letters` is a LaTeX word read as a product."""
    name: str
    source: Source
    at: int
    norm: str = ""


def scan(source: Source) -> tuple[list[Token], list[Use]]:
    pieces = cut(source)
    check_depth(source, pieces)
    scanner = _Scanner(source, pieces)
    while scanner.cursor.rest:
        scanner.step()
    return pair_brackets(source, scanner.tokens), scanner.uses


class _Scanner:
    def __init__(self, source: Source, pieces: list[Piece]) -> None:
        self.source = source
        self.cursor = Cursor(source, pieces)
        self.tokens: list[Token] = []
        self.uses: list[Use] = []
        self.bars = 0
        self.arguments: set[int] = set()
        """Where the arguments of each \\frac and \\sqrt start."""

    def emit(self, kind: str, text: str, at: int) -> None:
        self.bars += kind == "BAR"
        self.tokens.append(Token(kind, text, start_pos=at))

    def step(self) -> None:
        cursor, piece = self.cursor, self.cursor.peek()
        word = word_of(piece) or ""
        if piece.text == "‖" or self.at_typed_norm():
            self.norm()
        elif piece.text == "{" and self.unwrap_name():
            return
        elif piece.text in _TYPES:
            self.emit(_TYPES[piece.text], cursor.take().text, piece.at)
        elif piece.is_number:
            self.emit("NUMBER", cursor.take().text, piece.at)
        elif piece.text in _RADICALS:
            self.emit("FUNCTION", _RADICALS[cursor.take().text], piece.at)
        elif piece.text in (r"\frac", r"\sqrt"):
            self.command()
        elif piece.text in ADVICE or (word in UNSUPPORTED_FUNCTIONS and piece.text not in KEYWORDS):
            raise self.unsupported(piece.text, piece.at)
        elif word in LETTERS or is_function(word) or word in ORDERS or piece.text in KEYWORDS:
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

    def unsupported(self, text: str, at: int) -> Exception:
        return self.source.error(at, f"{text} {ADVICE.get(text, 'is not among the supported functions')}")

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
            self.arguments.add(first.at)
            if first.text == "{":
                arguments += cursor.take_argument()
            elif first.is_number or first.is_word or word_of(first) in LETTERS:
                single = cursor.take() if word_of(first) in LETTERS else cursor.take_start(1)
                arguments += [replace(single, text="{"), single, replace(single, text="}")]
        cursor.put_back(arguments)

    def unwrap_name(self) -> bool:
        """Drop the braces of {\\gamma}^{(t)} or {x}_1, so that the scripts belong to the name."""
        cursor, previous = self.cursor, self.tokens[-1] if self.tokens else Token("", "")
        takes_braces = previous.type in ("FUNCTION", "POWER", "BASE", "ORDER") or previous == "]"
        if takes_braces or cursor.peek().at in self.arguments:
            return False
        group = cursor.take_argument()
        found = cursor.peek().text in ("_", "^", "'") and is_one_name(self.source, group[1:-1])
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
            if r"\mathbf" in stem.fonts:
                raise self.source.error(at, "variables are real numbers; a vector is read only inside a norm")
            self.variable(stem, at)

    def function(self, name: str, at: int) -> None:
        """A function's base and power come in either order, and each ends where TeX would end it."""
        cursor = self.cursor
        self.emit("FUNCTION", name, at)
        scripts: dict[str, list[Piece]] = {}
        while cursor.peek().text in ("_", "^") and cursor.peek().text not in scripts:
            sign, first = cursor.peek(), cursor.peek(1)
            if sign.text == "_" and name != "log":
                raise self.source.error(sign.at, f"{name} takes no subscript")
            cursor.take()
            if first.text in ("(", "-"):
                scripts[sign.text] = [sign]
                break
            is_run = self.source.is_latex and first.is_word and first.text not in LETTERS
            argument = [cursor.take_start(1)] if is_run else cursor.take_argument()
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
        self.uses.append(Use("order", stem.name, self.source, at))
        return True

    def variable(self, stem: Stem, at: int) -> None:
        is_constant = stem.name == "e" and not self.has_subscript()
        name = stem.name + read_scripts(self.cursor, indexed=not is_constant)
        role: Role = "declared" if stem.fonts else "variable"
        following = self.cursor.peek().text
        if following == "^" and len(name) == 2 and name.isalpha() and not (stem.fonts or name in LETTERS):
            raise self.source.error(at, f"{name} is ambiguous; write {'*'.join(name)}, or use another name")
        if following in ("(", "[") and self.at_sum():
            role = "before-sum"
        elif following == "[":
            raise self.source.error(
                at, f"{name}[...] is not read; write {name}_i, {name}*(...) or a new name"
            )
        elif following == "(" or (stem.word in FUNCTION_LETTERS - {"sigma"} and self.after_power() == "("):
            role = "before-bracket"
        self.uses.append(Use(role, name, self.source, at))
        self.emit("NAME", name, at)

    def has_subscript(self) -> bool:
        """Of e, where it matters: the subscript in e^x_1 is that of x."""
        is_braced = self.cursor.peek(1).text == "{"
        return self.cursor.peek().text == "_" or (is_braced and self.after_power() == "_")

    def after_power(self) -> str:
        """What comes next, past a superscript if there is one: the bracket of f^{-1}(x)."""
        cursor = self.cursor
        if cursor.peek().text != "^" or cursor.peek(1).text == "(" or not cursor.peek(2).text:
            return cursor.peek().text
        taken = [cursor.take()]
        taken += [cursor.take()] if cursor.peek().text == "-" else []
        taken += cursor.take_argument()
        following = cursor.peek().text
        cursor.put_back(taken)
        return "" if taken[-1].text == "(" or is_function(word_of(taken[-1]) or "") else following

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
        if not (first.is_word or word_of(first) in LETTERS or first.text in (*FONTS, *ACCENTS)):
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
