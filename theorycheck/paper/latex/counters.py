"""LaTeX's counters, and the commands that set and print them."""

import logging
import re
from collections import defaultdict

from theorycheck.paper.latex.macros import Expander
from theorycheck.paper.latex.tokens import TexStream, Token, spelt

SECTIONS = ("chapter", "section", "subsection", "subsubsection", "paragraph")
_STYLES = ("arabic", "value", "alph", "Alph", "roman", "Roman")
_ROMAN = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_STRANGE = re.compile(r"\\(?!text|math|prime|star|ast|dagger|protect|relax|bf|rm)[a-zA-Z@]+")
_log = logging.getLogger("theorycheck")


def _numeral(style: str, value: int) -> str:
    if style.lower() == r"\alph":
        text = chr(ord("A") + value - 1) if 1 <= value <= 26 else ""
    elif style.lower() == r"\roman" and 0 <= value < 40:
        text = "X" * (value // 10) + _ROMAN[value % 10]
    else:
        text = str(value)
    return text if style[1].isupper() else text.lower()


class Counters:
    def __init__(self, expander: Expander) -> None:
        self._expander = expander
        self.values: dict[str, int] = defaultdict(int, secnumdepth=3)
        self._resets: dict[str, set[str]] = defaultdict(set)
        self._aliases: dict[str, str] = {}
        self.in_use: set[str] = set()
        """Those that number statements."""
        for name, within in zip(SECTIONS, ("", "", *SECTIONS[1:]), strict=False):
            self.declare(name, within)
        expander.commands |= {
            **dict.fromkeys([f"\\{at}{style}" for at in ("", "@") for style in _STYLES], self._print),
            **dict.fromkeys((r"\setcounter", r"\addtocounter"), self._set),
            **dict.fromkeys((r"\stepcounter", r"\refstepcounter"), lambda s, _: self.step(self._name(s))),
            **dict.fromkeys((r"\numberwithin", r"\counterwithin", r"\@addtoreset"), self._within),
            r"\counterwithout": self._without,
            r"\newcounter": self._new,
            r"\newaliascnt": self._alias,
        }

    def _name(self, stream: TexStream) -> str:
        name = self._expander.text(stream.argument()).removeprefix(r"\c@")
        return self._aliases.get(name, name)

    def declare(self, name: str, within: str = "") -> None:
        self._resets[within].add(name)
        self._expander.define(rf"\the{name}", (rf"\the{within}." if within else "") + rf"\arabic{{{name}}}")

    def restart(self, name: str, style: str) -> None:
        self.values[name] = 0
        self._expander.define(rf"\the{name}", rf"\{style}{{{name}}}")

    def step(self, name: str) -> None:
        name = self._aliases.get(name, name)
        self.values[name] += 1
        seen, below = {name}, set(self._resets[name])
        while below := below - seen:
            seen.add(each := below.pop())
            self.values[each] = 0
            below |= self._resets[each]

    def printed(self, name: str) -> str:
        if rf"\the{name}" not in self._expander.macros:
            self.declare(name)
        number = self._expander.text([Token(rf"\the{name}")])
        if strange := _STRANGE.search(number):
            _log.warning("a number is made with %s, which is not understood; it may be wrong", strange[0])
        return number

    def _print(self, stream: TexStream, token: Token) -> str:
        return _numeral(token.text.replace("@", ""), self.values[self._name(stream)])

    def _set(self, stream: TexStream, token: Token) -> None:
        name, text = self._name(stream), self._expander.text(stream.argument())
        terms = re.sub(r"\\(?:numexpr|relax|the|number)\b|\s", "", text)
        if re.fullmatch(r"[+-]?\d{1,9}(?:[+-]\d{1,9})*", terms):
            start = self.values[name] if token.text == r"\addtocounter" else 0
            self.values[name] = start + sum(map(int, re.findall(r"[+-]?\d+", terms)))
        elif name in self.in_use:
            _log.warning("cannot set the counter %r to %r; later numbers may be wrong", name, text[:40])

    def _within(self, stream: TexStream, token: Token) -> None:
        keeps_form = stream.take("*") or token.text == r"\@addtoreset"
        stream.option()
        name, within = self._name(stream), self._name(stream)
        self._resets[within].add(name)
        if not keeps_form:
            self.declare(name, within)

    def _without(self, stream: TexStream, _: Token) -> None:
        keeps_form, name, within = stream.take("*"), self._name(stream), self._name(stream)
        self._resets[within].discard(name)
        if not keeps_form:
            self.declare(name)

    def _new(self, stream: TexStream, _: Token) -> None:
        name = self._name(stream)
        self.declare(name)
        self._resets[spelt(stream.option())].add(name)

    def _alias(self, stream: TexStream, _: Token) -> None:
        name, target = spelt(stream.argument()), self._name(stream)
        self._aliases[name] = target
        self._expander.define(rf"\the{name}", rf"\the{target}")
