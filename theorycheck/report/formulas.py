"""A check's formula as plain text, with some of its clauses left out."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import groupby

from theorycheck.report.model import CheckResult, ClaimResult, Clause

_SHORT = 110


def clauses(check: CheckResult) -> list[Clause]:
    return check.clauses or [Clause(word="", text=check.formula)]


def _lines(kept: Iterable[Clause]) -> list[str]:
    """One for each thing that is claimed."""
    lines: list[str] = []
    for word, listed in groupby(kept, lambda each: each.word):
        texts = [each.text for each in listed]
        if word and lines:
            lines[-1] += f", {word} {'; '.join(texts)}"
        else:
            lines += texts
    return lines


def _name(definition: str) -> str:
    return definition.partition(" = ")[0]


def _under(word: str, check: CheckResult) -> list[str]:
    """Nothing if it claims several things, since each has clauses of its own."""
    single = sum(not each.word for each in clauses(check)) == 1
    return [each.text for each in clauses(check) if each.word == word and single]


def claimed(check: CheckResult) -> str:
    """As sentences, without definitions."""
    return " ".join(f"{line}." for line in _lines(each for each in clauses(check) if each.word != "where"))


def gist(check: CheckResult) -> str:
    """The relation, with its hypotheses if they are short, and the short definitions that it names."""
    if len(_under("", check)) != 1:
        return "; ".join(" ".join(line.split()) for line in check.formula.splitlines())
    long = len("; ".join(_under("given", check))) > _SHORT
    left_out = ("where", "declared", *["given"] * long)
    text = (
        " ".join(_lines(x for x in clauses(check) if x.word not in left_out))
        + ", under its hypotheses" * long
    )
    names = set(re.findall(r"\w+", text))
    short = "; ".join(x for x in _under("where", check) if _name(x) in names and len(x) <= _SHORT)
    declared = "; ".join(_under("declared", check))
    return text + f", where {short}" * bool(short) + f", for {declared}" * bool(declared)


def shared_definitions(claim: ClaimResult) -> list[str]:
    """Those that several of its checks have, unless another gives the same name a different meaning."""
    uses = Counter(each for check in claim.checks for each in _under("where", check))
    meanings = Counter(map(_name, uses))
    return [each for each in uses if uses[each] > 1 and _name(each) != each and meanings[_name(each)] == 1]


def without(shared: Collection[str], check: CheckResult) -> str:
    """Its own definitions stand on a second line."""
    if not (defined := _under("where", check)):
        return check.formula
    own = "; ".join(each for each in defined if each not in shared)
    stated = " ".join(_lines(x for x in clauses(check) if x.word not in ("where", "declared")))
    declared = "; ".join(_under("declared", check))
    return stated + f",\nwhere {own}" * bool(own) + f", declared {declared}" * bool(declared)
