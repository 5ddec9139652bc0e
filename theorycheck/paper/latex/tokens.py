"""LaTeX as a stream of tokens, from which commands take their arguments."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from theorycheck.errors import InputError

_TOKEN = re.compile(
    r"\\begin\s*\{(?P<raw>[Vv]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}"
    r".*?(?:\\end\{(?P=raw)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{\[])[^\n]*?(?P=mark)|\\(?:url|href)\{[^{}\n]*\}"
    r"|%[^\n]*\n?[ \t]*"
    r"|(?P<kept>\\[a-zA-Z@]+|\\.|#{1,8}\d|\s+|[^\W_]+|.)",
    re.DOTALL,
)


class Token(NamedTuple):
    """`origin` has the files (as absolute paths) and the macros that it came through, outermost first."""

    text: str
    origin: tuple[str, ...] = ()
    line: int = 0
    """In its file. What a macro gives has the line where the macro was used."""

    @property
    def file(self) -> str:
        return next((each for each in reversed(self.origin) if each[0] != "\\"), "the paper")


def tokenised(source: str, origin: tuple[str, ...] = ()) -> list[Token]:
    """Without comments and verbatim text."""
    tokens, line = [], 1
    for match in _TOKEN.finditer(source):
        if match["kept"]:
            tokens.append(Token(match["kept"], origin, line))
        line += match[0].count("\n")
    return tokens


def spelt(tokens: Iterable[Token] | None) -> str:
    return "".join(token.text for token in tokens or ()).strip()


class TexStream:
    def __init__(self, tokens: list[Token]) -> None:
        self._rest = tokens[::-1]

    def __bool__(self) -> bool:
        return bool(self._rest)

    def pop(self) -> Token:
        return self._rest.pop() if self._rest else Token("")

    def push(self, tokens: list[Token]) -> None:
        self._rest += reversed(tokens)

    def peek(self) -> Token:
        """The next token but for white space."""
        return next((token for token in reversed(self._rest) if not token.text.isspace()), Token(""))

    def take(self, text: str) -> bool:
        if found := self.peek().text == text:
            while self.pop().text != text:
                pass
        return found

    def take_adjacent(self, text: str) -> bool:
        """With no white space before it."""
        return bool(self._rest) and self._rest[-1].text == text and self.take(text)

    def until(self, closer: str) -> list[Token]:
        """Up to the first `closer` outside braces, which is dropped."""
        taken: list[Token] = []
        depth = 0
        while self:
            token = self.pop()
            if token.text == closer and depth <= 0:
                return taken
            depth += (token.text == "{") - (token.text == "}")
            taken.append(token)
        file = taken[0].file if taken else "the paper"
        raise InputError(f"{file} lacks a {closer} after {spelt(taken[:12])[:60]!r}")

    def argument(self) -> list[Token]:
        """Without braces it is one command or one character, as in TeX."""
        if self.take("{"):
            return self.until("}")
        token = self.peek()
        if token.text in ("", "}"):
            return []
        self.take(token.text)
        if token.text.isalnum() and len(token.text) > 1:
            self.push([token._replace(text=token.text[1:])])
            token = token._replace(text=token.text[0])
        return [token]

    def option(self) -> list[Token] | None:
        return self.until("]") if self.take("[") else None

    def environment(self, name: str) -> list[Token]:
        """Up to its end, which is dropped."""
        taken: list[Token] = []
        while self:
            token = self.pop()
            argument = self.argument() if token.text == r"\end" else None
            if spelt(argument) == name:
                return taken
            taken += [token] if argument is None else [token, Token("{"), *argument, Token("}")]
        raise InputError(f"the paper's environment {name!r} never ends")
