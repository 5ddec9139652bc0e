"""Part a goal from its "for all". Every variable is arbitrary already, so only the conditions are kept."""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile

from theorycheck.terms.reading.nodes import ENDS_A_TERM, Node, deepening, token_at
from theorycheck.terms.reading.spellings import CONSTANTS

_SEPARATORS = ("COMMA", "AND", "COLON", "FORALL")
_WIDE = re.compile(r"(?:\\q?quad|\$\s*\$|\n)[\s&]*\Z")
_NARROW = re.compile(r"(?:\\[;: ]|~)\s*\Z")


@dataclass(frozen=True)
class _Clause:
    before: tuple[Node, ...]
    """The separators that lead to it."""
    tokens: list[Node]

    def follows(self, kind: str) -> bool:
        return any(token.kind == kind for token in self.before)

    @property
    def names(self) -> set[str]:
        return {token.text for token in self.tokens if token.kind == "NAME"} - CONSTANTS.keys()

    @property
    def is_name(self) -> bool:
        return [token.kind for token in self.tokens] == ["NAME"]

    @property
    def is_range(self) -> bool:
        """Whether it could be a condition: a side of it is one name, or its absolute value."""
        kinds = " ".join(token.kind for token in self.tokens).replace("OPEN_BAR NAME CLOSE_BAR", "NAME")
        return "NAME" in re.split(" (?:RELATION|IN) ", kinds)


def unquantify(tokens: list[Node]) -> tuple[list[Node], list[list[Node]]]:
    """The tokens of the statement, and those of the conditions of each quantifier."""
    quantifier = next((token for token in tokens if token.kind == "FORALL"), None)
    if quantifier is None:
        return tokens, []
    if quantifier.source.label != "goal":
        raise quantifier.error("'for all' is read only in the goal; give the cases you need")
    clauses = _split(tokens, _WIDE)
    if len(clauses) <= 1:  # With no comma or colon, any space command can end the quantifier.
        clauses = _split(tokens, _NARROW)
    if tokens[0] is quantifier:
        count = _prefix(clauses)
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
        raise quantifier.error("write 'for all x > 0: ...', or put conditions after --given")
    for group in groups:
        while group and group[-1].is_name:
            group.pop()
    return _joined(body), [_joined(group) for group in groups if group]


def _joined(clauses: list[_Clause]) -> list[Node]:
    return [*clauses[0].tokens, *(token for each in clauses[1:] for token in (*each.before, *each.tokens))]


def _split(tokens: list[Node], gap: re.Pattern[str]) -> list[_Clause]:
    clauses: list[_Clause] = []
    before: list[Node] = []
    depth, previous = 0, ""
    for token in tokens:
        if depth == 0 and token.kind in _SEPARATORS:
            before.append(token)
        else:
            may_start = not depth and previous in ENDS_A_TERM and token.kind not in ("RELATION", "IN", "SIGN")
            if may_start and gap.search(token.before):
                before.append(token_at(token, "COMMA", ","))
            if before or not clauses:
                clauses.append(_Clause(tuple(before), []))
                before = []
            clauses[-1].tokens.append(token)
        depth += deepening(token)
        previous = token.kind
    if before:
        raise before[0].source.cut_short()
    return clauses


def _prefix(clauses: list[_Clause]) -> int:
    """How many clauses belong to the quantifiers at the start."""
    for count, clause in enumerate(clauses):
        if clause.follows("COLON") and not clause.follows("FORALL"):
            return count
    count, bound = 1, set(clauses[0].names)
    for previous, clause in pairwise(clauses[:-1]):
        is_new = len(clause.names) == 1 and not clause.names & bound
        first = clause.tokens[0]
        ends_list = previous.is_name and first.kind == "NAME" and first.text not in bound
        if not (clause.follows("FORALL") or (clause.is_range and (is_new or ends_list))):
            break
        count, bound = count + 1, bound | clause.names
    doubtful = list(takewhile(lambda clause: clause.is_range, clauses[count:-1]))
    advice = "this may be a condition or a claim; put a colon after the last condition"
    return count + (doubtful[0].tokens[0].choose("for all", advice, len(doubtful) + 1) if doubtful else 0)
