"""Expanding the author's macros and following their conditionals."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from theorycheck.errors import InputError
from theorycheck.paper.latex.tokens import TexStream, Token, spelt, tokenised

MOST_TOKENS = 5_000_000
Command = Callable[[TexStream, Token], str | None]
"""Takes its arguments from the stream, and may give text."""


@dataclass(frozen=True)
class Macro:
    body: list[Token]
    arguments: int = 0
    default: list[Token] | None = None


def _is_conditional(token: Token, stream: TexStream) -> bool:
    """Those that take arguments in braces have no \\fi."""
    return token.text.startswith(r"\if") and token.text != r"\iff" and stream.peek().text != "{"


class Expander:
    """`commands` win over macros of the same name, since styles redefine them only for their look."""

    def __init__(self) -> None:
        self.macros: dict[str, Macro] = {}
        self.branches: list[bool] = []
        """For each open conditional, whether it was decided. Both branches of the others are read."""
        self._flags = {r"\iftrue": True, r"\iffalse": False}
        self._groups: list[dict[str, Macro]] = []
        self._count = 0
        defining = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
        self.commands: dict[str, Command] = {
            **dict.fromkeys(("{", r"\begingroup"), lambda _, token: self.open_group(token.text)),
            **dict.fromkeys(("}", r"\endgroup"), lambda _, token: self.close_group(token.text)),
        }
        self._primitives: dict[str, Command] = {
            **dict.fromkeys(defining, self._newcommand),
            **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), self._newenvironment),
            **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), self._def),
            **dict.fromkeys((r"\toggletrue", r"\togglefalse", r"\iftoggle"), self._toggle),
            r"\DeclareMathOperator": self._operator,
            r"\ifthenelse": self._ifthenelse,
            r"\let": self._let,
            r"\newif": self._newif,
            r"\else": self._else,
            r"\fi": self._fi,
        }

    def expanded(self, stream: TexStream) -> Iterator[Token]:
        """The tokens that are left when macros, definitions and conditionals have been followed."""
        while stream:
            token = stream.pop()
            self._spend(1)
            # Recursion ends by tests that are not made here, so a macro is not expanded within itself.
            if token.text in self.commands or token.text in token.origin:
                yield token
            elif primitive := self._primitives.get(token.text):
                primitive(stream, token)
            elif token.text in self.macros:
                self._expand(stream, token)
            elif token.text in self._flags or _is_conditional(token, stream):
                self._if(stream, token)
            else:
                yield token

    def obey(self, stream: TexStream, token: Token) -> str:
        """The text that an expanded token gives."""
        if command := self.commands.get(token.text):
            return command(stream, token) or ""
        return "" if token.text in self.macros else token.text

    def text(self, tokens: list[Token] | None) -> str:
        stream = TexStream(tokens or [])
        return "".join(self.obey(stream, token) for token in self.expanded(stream)).strip()

    def _is_defined(self, name: str) -> bool:
        return name in self.macros or name in self.commands or name in self._primitives

    def _spend(self, tokens: int) -> None:
        self._count += tokens
        if self._count > MOST_TOKENS:
            raise InputError(f"the paper's macros and inputs expand past the limit of {MOST_TOKENS:,} tokens")

    def _expand(self, stream: TexStream, token: Token) -> None:
        macro = self.macros[token.text]
        given = []
        if macro.default is not None:
            given.append(macro.default if (option := stream.option()) is None else option)
        given += [stream.argument() for _ in range(macro.arguments - len(given))]
        values = {f"#{k}": value for k, value in enumerate(given, 1)}
        origin = (*token.origin, token.text)
        self._spend(sum(len(values.get(old.text, [old])) for old in macro.body))
        body: list[Token] = []
        for old in macro.body:
            body += values.get(old.text, [Token(old.text.replace("##", "#"), origin, token.line)])
        stream.push(body)

    def define(self, name: str, body: str) -> None:
        self.macros[name] = Macro(tokenised(body))

    def _assign(self, name: str, macro: Macro, *, local: bool = True) -> None:
        # Only the form of a number is kept to its group: most braces around other definitions are arguments.
        if local and self._groups and name.startswith(r"\the") and name in self.macros:
            self._groups[-1].setdefault(name, self.macros[name])
        if name.startswith("\\") and "@" not in name:
            self.macros[name] = macro

    def open_group(self, opener: str = "") -> str:
        self._groups.append({})
        return "{" * (opener == "{")

    def close_group(self, closer: str = "") -> str:
        self.macros |= self._groups.pop() if self._groups else {}
        return "}" * (closer == "}")

    def _signature(self, stream: TexStream) -> tuple[str, Macro]:
        stream.take("*")
        name, count, default = spelt(stream.argument()), spelt(stream.option()), stream.option()
        return name, Macro(stream.argument(), int(count) if re.fullmatch("[0-9]", count) else 0, default)

    def _newcommand(self, stream: TexStream, token: Token) -> None:
        name, macro = self._signature(stream)
        if token.text != r"\providecommand" or name not in self.macros:
            self._assign(name, macro)

    def _operator(self, stream: TexStream, _: Token) -> None:
        name, macro = self._signature(stream)
        self._assign(name, Macro([Token(r"\operatorname"), Token("{"), *macro.body, Token("}")]))

    def _newenvironment(self, stream: TexStream, _: Token) -> None:
        name, macro = self._signature(stream)
        self._assign(f"\\{name}", macro)
        self._assign(f"\\end{name}", Macro(stream.argument()))

    def _def(self, stream: TexStream, token: Token) -> None:
        name, parameters = spelt(stream.argument()), []
        while stream.peek().text not in ("{", "}", ""):
            parameters += stream.argument()
        body = stream.argument()
        if token.text in (r"\edef", r"\xdef") and spelt(body).startswith((r"\the", r"\arabic")):
            body = tokenised(self.text(body))
        if all(re.fullmatch(r"#\d", each.text) for each in parameters):
            self._assign(name, Macro(body, len(parameters)), local=token.text in (r"\def", r"\edef"))

    def _let(self, stream: TexStream, token: Token) -> None:
        name = spelt(stream.argument())
        stream.take("=")
        meaning = stream.peek()
        stream.take(meaning.text)
        if meaning.text in self._flags:
            self._flags[name] = self._flags[meaning.text]
        elif not name.startswith(r"\if"):
            self._assign(name, self.macros.get(meaning.text, Macro([meaning])))

    def _newif(self, stream: TexStream, _: Token) -> None:
        name = spelt(stream.argument())
        self._flags[name] = False
        self._primitives[f"\\{name[3:]}true"] = lambda *_: self._flags.update({name: True})
        self._primitives[f"\\{name[3:]}false"] = lambda *_: self._flags.update({name: False})

    def _toggle(self, stream: TexStream, token: Token) -> None:
        name = f"toggle {spelt(stream.argument())}"
        if token.text == r"\iftoggle":
            yes, no = stream.argument(), stream.argument()
            stream.push(yes if self._flags.get(name) else no)
        else:
            self._flags[name] = token.text == r"\toggletrue"

    def _ifthenelse(self, stream: TexStream, token: Token) -> None:
        _, yes, no = (stream.argument() for _ in range(3))
        self.branches.append(False)
        stream.push([*yes, *no, Token(r"\fi")])

    def _if(self, stream: TexStream, token: Token) -> None:
        holds = self._flags.get(token.text)
        if token.text == r"\ifdefined":
            holds = self._is_defined(spelt(stream.argument()))
        elif token.text == r"\ifx":
            first, second = spelt(stream.argument()), spelt(stream.argument())
            if second in (r"\undefined", r"\@undefined"):
                holds = not self._is_defined(first)
        elif token.text == r"\if" and stream.peek().text == "0":
            holds = False
        if holds is not False or self._skip(stream, r"\else", r"\fi") == r"\else":
            self.branches.append(holds is not None)

    def _skip(self, stream: TexStream, *stops: str) -> str:
        depth = 0
        while stream:
            token = stream.pop()
            if token.text in stops and not depth:
                return token.text
            if token.text == r"\newif":
                stream.argument()
            depth += (token.text in self._flags or _is_conditional(token, stream)) - (token.text == r"\fi")
        return ""

    def _else(self, stream: TexStream, token: Token) -> None:
        if self.branches[-1:] == [True]:
            self._skip(stream, r"\fi")
            self.branches.pop()

    def _fi(self, stream: TexStream, token: Token) -> None:
        del self.branches[-1:]
