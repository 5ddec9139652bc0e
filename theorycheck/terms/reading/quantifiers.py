"""Part a goal from its "for all". Every variable is arbitrary already, so only the conditions are kept."""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile

from lark import Token

from theorycheck.terms.reading.brackets import ENDS_A_TERM, place
from theorycheck.terms.reading.source import Source

_SEPARATORS = ("COMMA", "AND", "COLON", "FORALL")
_WIDE = re.compile(r"(?:\\q?quad|\$\s*\$|\n)[\s&]*\Z")
_NARROW = re.compile(r"(?:\\[;: ]|~)\s*\Z")


@dataclass(frozen=True)
class _Clause:
    before: tuple[Token, ...]
    """The separators that lead to it."""
    tokens: list[Token]

    def follows(self, kind: str) -> bool:
        return any(token.type == kind for token in self.before)

    @property
    def names(self) -> set[str]:
        return {str(token) for token in self.tokens if token.type == "NAME"} - {"e", "pi"}

    @property
    def is_name(self) -> bool:
        return [token.type for token in self.tokens] == ["NAME"]

    @property
    def is_range(self) -> bool:
        """Whether it could be a condition: a side of it is one name, or its absolute value."""
        kinds = " ".join(token.type for token in self.tokens).replace("OPEN_BAR NAME CLOSE_BAR", "NAME")
        return "NAME" in re.split(" (?:RELATION|IN) ", kinds)


def unquantify(source: Source, tokens: list[Token]) -> tuple[list[Token], list[list[Token]]]:
    """The tokens of the statement, and those of the conditions of each quantifier."""
    quantifier = next((token for token in tokens if token.type == "FORALL"), None)
    if quantifier is None:
        return tokens, []
    if source.label != "goal":
        raise source.error(place(quantifier), "'for all' is read only in the goal; give the cases you need")
    clauses = _clauses(source, tokens)
    if tokens[0] is quantifier:
        count = _prefix(source, clauses)
        conditions, body = clauses[:count], clauses[count:]
    else:
        count = next((i for i, clause in enumerate(clauses) if clause.follows("FORALL")), len(clauses))
        body, conditions = clauses[:count], clauses[count:]
    groups: list[list[_Clause]] = []
    for clause in conditions:
        groups += [[]] * (clause.follows("FORALL") or not groups)
        groups[-1] = [*groups[-1], clause]
    bound = [name for group in groups for name in group[0].names if len(group[0].names) == 1]
    is_nested = any(clause.follows("FORALL") for clause in body) or len(set(bound)) < len(bound)
    if not (body and conditions) or is_nested or not all(clause.is_range for clause in conditions):
        raise source.error(place(quantifier), "write 'for all x > 0: ...', or put conditions after --given")
    for group in groups:
        while group and group[-1].is_name:
            group.pop()
    return _joined(body), [_joined(group) for group in groups if group]


def _joined(clauses: list[_Clause]) -> list[Token]:
    return [*clauses[0].tokens, *(token for each in clauses[1:] for token in (*each.before, *each.tokens))]


def _clauses(source: Source, tokens: list[Token]) -> list[_Clause]:
    """In a statement with no comma or colon, any space command can end the quantifier."""
    clauses = _split(source, tokens, _WIDE)
    return clauses if len(clauses) > 1 else _split(source, tokens, _NARROW)


def _split(source: Source, tokens: list[Token], gap: re.Pattern[str]) -> list[_Clause]:
    clauses: list[_Clause] = []
    before: list[Token] = []
    depth, previous = 0, ""
    for token in tokens:
        at = place(token)
        if depth == 0 and token.type in _SEPARATORS:
            before.append(token)
        else:
            may_start = (
                depth == 0 and previous in ENDS_A_TERM and token.type not in ("RELATION", "IN", "SIGN")
            )
            if may_start and gap.search(source.text[max(0, at - 80) : at]):
                before.append(Token("COMMA", ",", at))
            if before or not clauses:
                clauses.append(_Clause(tuple(before), []))
                before = []
            clauses[-1].tokens.append(token)
        depth += token.type.startswith("OPEN") - token.type.startswith("CLOSE")
        previous = token.type
    if before:
        raise source.error(len(source.text), "the statement stops too early")
    return clauses


def _prefix(source: Source, clauses: list[_Clause]) -> int:
    """How many clauses belong to the quantifiers at the start."""
    colons = [
        i for i, clause in enumerate(clauses) if clause.follows("COLON") and not clause.follows("FORALL")
    ]
    if colons:
        return colons[0]
    count, bound = 1, set(clauses[0].names)
    for previous, clause in pairwise(clauses[:-1]):
        is_new = len(clause.names) == 1 and not clause.names & bound
        ends_list = (
            previous.is_name and clause.tokens[0].type == "NAME" and str(clause.tokens[0]) not in bound
        )
        if not (clause.follows("FORALL") or (clause.is_range and (is_new or ends_list))):
            break
        count, bound = count + 1, bound | clause.names
    doubtful = list(takewhile(lambda clause: clause.is_range, clauses[count:-1]))
    at = place(doubtful[0].tokens[0]) if doubtful else 0
    advice = "this may be a condition or a claim; put a colon after the last condition"
    return count + source.choose("for all", at, advice, len(doubtful) + 1)
