"""Reading one stretch of prose as a formula. Signs change their look, and never their order."""

import re
from collections.abc import Collection, Iterator
from functools import cache, partial

from theorycheck.report.symbols import GREEK, Set, head_of, joined, lowered, number, raised, starred, symbol

BREAK = r"\allowbreak "
"""Stands in the LaTeX where a line may end."""

_NUMBER = r"\d(?:\.\d+)?e[-+]?\d{1,3}|\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?"
_NAME = r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*"
_INDICES = r"\w+(?:, ?\w+)*"
_FUNCTIONS = {"log", "ln", "exp", "max", "min", "sin", "cos", "tanh", "sqrt", "sum", "mean", "erf", "erfc"}
_ORDERS = {"O": Set("O", "O"), "Omega": GREEK["Omega"], "Theta": GREEK["Theta"]}
_RELATIONS = {
    "<=": Set("≤", r"\leq "),
    ">=": Set("≥", r"\geq "),
    "!=": Set("≠", r"\neq "),
    "=": Set("=", "="),
    "<": Set("<", "<"),
    ">": Set(">", ">"),
    "+": Set("+", "+"),
    "-": Set("−", "-"),
}
_WORDS = ("a", "A", "I")
_DEEPEST = 12
_compiled = cache(partial(re.compile, flags=re.ASCII))


class NoFormula(Exception):
    """What follows is not one."""


class Stretch:
    """A reader that starts at `at`, and knows only `names` and the Greek letters."""

    def __init__(self, text: str, at: int, names: Collection[str]) -> None:
        self.text, self.at, self.names = text, at, names
        self.depth = 0
        self.telling = False
        """Whether it has met something that ordinary words do not have."""

    def _take(self, pattern: str) -> str:
        found = _compiled(pattern).match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def _sees(self, pattern: str) -> bool:
        return bool(_compiled(pattern).match(self.text, self.at))

    def _within(self, closing: str) -> Set:
        """A list of formulas, up to a closing bracket."""
        self.depth += 1
        if self.depth > _DEEPEST:
            raise NoFormula
        *_, inner = self.prefixes()
        while self._take(", ?"):
            *_, further = self.prefixes()
            inner = joined(inner, ", ", further)
        if not self._take(re.escape(closing)):
            raise NoFormula
        self.depth -= 1
        return inner

    def _call(self, name: str) -> Set:
        over = self._take(rf"_\{{{_INDICES}\}}")
        if self._take(r"\("):
            inner = self._within(")")
        elif name == "sqrt" and self._take(" "):
            inner = self._atom()
        else:
            raise NoFormula
        self.telling = True
        if name == "sqrt" and not over:
            bare = re.fullmatch(r"\d+|\w", inner.text)
            return Set(f"√{inner.text}" if bare else f"√({inner.text})", rf"\sqrt{{{inner.latex}}}")
        latex = rf"\{name} " if name in ("log", "exp", "max", "min") else rf"\mathrm{{{name}}}"
        below = lowered(re.findall(r"\w+", over)) if over else ""
        return joined(Set(name, latex), below, "(", inner, ")")

    def _named(self, name: str) -> Set:
        if name == "sqrt" or (name in _FUNCTIONS and self._sees(r"\(|_\{")):
            return self._call(name)
        if name in _ORDERS and (opening := self._take(r"~?\(")):
            self.telling, order = True, _ORDERS[name]
            marked = Set(f"{order.text}\u0303", rf"\tilde{{{order.latex}}}") if "~" in opening else order
            return joined(marked, "(", self._within(")"), ")")
        head = head_of(name)
        known = head in GREEK or (head and head in self.names and "_" in name)
        if name not in self.names and not (known and re.fullmatch(r"[A-Za-z]+(\d|_\w)?", name)):
            raise NoFormula
        indices = re.findall(r"\w+", self._take(rf"\[{_INDICES}\]")) if head else []
        # A Greek name may be a word, as in "beta test", unless the formulas use it. "pi" always may.
        greek = name in GREEK and name in self.names and name != "pi"
        scripted = head and (name != head or indices) and (name in self.names or head in GREEK)
        self.telling |= greek or bool(scripted)
        found = symbol(name, indices)
        if head and self._take(r"'(?![A-Za-z])"):
            found = Set(f"{found.text}′", f"{{{found.latex}'}}")
        if head and self._take(r"\*(?![\w(|<*-])"):
            found = starred(found)
        return joined(found, "(", self._within(")"), ")") if head and self._take(r"\(") else found

    def _atom(self) -> Set:
        if written := self._take(_NUMBER):
            if "e" in written and self._sees(r"\^"):
                raise NoFormula  # Its power of ten would take a second exponent.
            self.telling |= "e" in written
            return number(written)
        if name := self._take(_NAME):
            return self._named(name)
        if self._take(r"\("):
            return joined("(", self._within(")"), ")")
        if self._take(r"\|"):
            return joined(Set("|", r"\lvert "), self._within("|"), Set("|", r"\rvert "))
        if self._take("<(?=[^<>]*, [^<>]*>)"):
            return joined(Set("⟨", r"\langle "), self._within(">"), Set("⟩", r"\rangle "))
        raise NoFormula

    def _factor(self) -> Set:
        sign = _RELATIONS["-"] if self._take("-") else ""
        self.telling |= bool(sign) and self._sees(r"\d")
        base = self._atom()
        if not self._take(r"\^"):
            return joined(sign, base)
        self.telling = True
        if self._take(r"\("):
            return joined(sign, base, raised(self._within(")")))
        return joined(sign, base, raised(joined(_RELATIONS["-"] if self._take("-") else "", self._atom())))

    def _beside(self, left: Set) -> bool:
        """Whether a space alone parts two factors. Outside brackets, neither may be a word or a number."""
        right = re.compile(rf" ({_NAME})(\(?)").match(self.text, self.at)
        if not right or not (head_of(right[1]) or right[1] in _FUNCTIONS):
            return False
        if right[1] in _WORDS or left.text in _WORDS or left.latex.startswith(r"\mathrm"):
            return False
        return bool(self.depth) or (not left.text[0].isdigit() and bool(right[2] or "^" in left.latex))

    def _link(self, left: Set, divided: bool) -> tuple[Set, Set]:
        """The next sign, and the factor after it."""
        pause = Set("", BREAK * (not self.depth))
        if self._take(r"\*(?=\S)| \* "):
            right = self._factor()
            self.telling |= not (left.text.isdigit() and right.text.isdigit())
            return _times(left, right, divided), right
        if self._take("/| / "):
            right = self._factor()
            self.telling |= left.text.isdigit() != right.text.isdigit() and _is_short(left, right)
            return joined("/", pause), right
        tight = "|[-+]" * bool(self.depth)
        if sign := self._take(rf" (?:[<>!]=|[-+=<>]) |[<>]={tight}").strip():
            right = self._factor()
            self.telling |= sign not in "+-" and any(_is_letter(each) for each in (left, right))
            return joined(Set(" ", ""), _RELATIONS[sign], Set(" ", ""), pause), right
        if self._beside(left) and self._take(" "):
            return Set(" ", r"\,"), self._factor()
        if left.text.isdigit() and self.depth and self._sees("[A-Za-z]"):
            return Set("", ""), self._factor()
        raise NoFormula

    def prefixes(self) -> Iterator[Set]:
        """Ever longer formulas. After each, `at` is where it ends."""
        whole = last = self._factor()
        divided = False
        while True:
            yield whole
            before = self.at, self.depth, self.telling
            try:
                sign, last = self._link(last, divided)
            except NoFormula:
                self.at, self.depth, self.telling = before
                return
            divided = sign.text == "/" or (divided and sign.text.strip() in ("", "·"))
            whole = joined(whole, sign, last)


def _is_letter(factor: Set) -> bool:
    return bool(re.match(r"[^\W\d](?![A-Za-z])", factor.text.lstrip("−(|")))


def _is_short(*factors: Set) -> bool:
    return all(each.text.isdigit() or _is_letter(each) or each.text[0] == "(" for each in factors)


def _times(left: Set, right: Set, divided: bool) -> Set:
    """Nothing, where that cannot be misread: 1/2*x is not 1/2x, and f*(x) is not f(x)."""
    wordy = any(re.match(r"-?\\mathrm\{[^{}]*\}(?![(_])", each.latex) for each in (left, right))
    if divided or wordy or re.match(r"[\d−]", right.text):
        return Set("·", r"\cdot ")
    if re.search(r"(?:[_^][\w.]+|\^\(.*\)|√\w+|\*)$", left.text):
        return Set("·", "")
    if right.text[0] == "(" and _is_letter(left):
        return Set("·", r"\,")
    return Set(" ", r"\,") if re.match("[a-z]{2}", right.text) else Set("", "")
