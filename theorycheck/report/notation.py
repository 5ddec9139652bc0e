"""The formulas within anyone's prose, found and typeset. In doubt, text stays text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

from theorycheck.account.words import Math
from theorycheck.report.model import Report
from theorycheck.report.parts import Atom, Formula, Link, Part, atoms, plain
from theorycheck.report.stretches import NoFormula, Stretch
from theorycheck.report.symbols import head_of

_START = re.compile(r"(?:(?<![^\s“])|(?<=[\s“]\()|(?<=^\())[-\w(|<]")
_END = re.compile(r"(?:'s)?[.,;:?!)”]*(?:\s|$)")
_VERBATIM = re.compile(r"`[^`]*`|\$[^$]*\$|(?<!\S)--[a-z][\w-]*[ =]\S+|</?[a-z]+(?: [a-z-]+=[^<>]*)?>")
"""Code, someone's own LaTeX, an option with its value, and a tag."""
_LONE_SIGN = re.compile(r"(?<=\s)[<>]=(?=\s)")
_CONNECTIVES = "all and any as at for given in is of or probability the then there to where with"
_LONGEST = 240


@dataclass(frozen=True)
class Notation:
    names: frozenset[str] = frozenset()
    """Those that the report's own formulas use."""
    ids: frozenset[str] = frozenset()
    _found: dict[str, list[str | Formula]] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(cls, report: Report) -> "Notation":
        settings = report.assumption.settings if report.assumption else []
        formulas = [each.formula for each in report.checks()]
        formulas += [" ".join([*each.exact, *(item.formula for item in each.items)]) for each in settings]
        formulas += [" ".join(x.scope.varied + x.scope.held) for x in report.checks() if x.scope]
        ids = [each.id for each in report.claims] + [each.id for each in report.checks()]
        return cls.among(" ".join(formulas), *ids)

    @classmethod
    def among(cls, formulas: str, *ids: str) -> "Notation":
        names = set(re.findall(r"[A-Za-z]\w*", formulas, re.ASCII)) - set(_CONNECTIVES.split())
        return _shared(cls(frozenset(names | set(map(head_of, names))), frozenset(ids)))

    def _longest(self, text: str, start: int) -> Formula | None:
        """Of the formulas that start there and end where a word would."""
        stretch, found = Stretch(text[start : start + _LONGEST], 0, self.names), None
        with suppress(NoFormula):
            for each in stretch.prefixes():
                if stretch.telling and _END.match(text, start + stretch.at):
                    found = Formula(stretch.text[: stretch.at], each.text, each.latex)
        return found if found and found.source not in self.ids else None

    def _spans(self, text: str) -> Iterator[str | Formula]:
        # A blank keeps each position, and starts no formula.
        masked, done = _VERBATIM.sub(lambda found: "\0" * len(found[0]), text), 0
        signed = list(text)
        for sign in _LONE_SIGN.finditer(masked):
            signed[sign.start() : sign.end()] = ["≤" if sign[0] == "<=" else "≥", ""]
        for start in (each.start() for each in _START.finditer(masked)):
            if start >= done and (formula := self._longest(masked, start)):
                yield from ("".join(signed[done:start]), formula)
                done = start + len(formula.source)
        yield "".join(signed[done:])

    def _atom(self, atom: Atom) -> Part:
        if isinstance(atom, str):
            if atom not in self._found:
                self._found[atom] = [each for each in self._spans(atom) if each]
            return [*self._found[atom]]
        if isinstance(atom, Link):
            return replace(atom, text=self.text(atom.text))
        if isinstance(atom, Math) and not atom.latex:
            # Part of a formula typeset, and the rest not, would be harder to read than none of it.
            spans = list(atoms(self._atom(atom.plain)))
            whole = all(isinstance(each, Formula) or each in (", ", "; ") for each in spans)
            return [*spans] if whole else atom
        return atom

    def typeset(self, part: Part) -> list[Part]:
        return [self._atom(atom) for atom in atoms(part)]

    def text(self, part: Part) -> str:
        """In Unicode, for where nothing can be typeset."""
        return plain(self.typeset([each.plain if isinstance(each, Math) else each for each in atoms(part)]))

    def is_formula(self, text: str) -> bool:
        """Whether all of it is one, in symbols alone."""
        found = self._longest(text, 0)
        return found is not None and found.source == text and r"\mathrm" not in found.latex


@lru_cache(maxsize=2)
def _shared(notation: Notation) -> Notation:
    """An earlier one that is equal, with all that it has found: each format has much the same sentences."""
    return notation
