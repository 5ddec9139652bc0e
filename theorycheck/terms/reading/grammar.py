"""The grammar. It accepts some ambiguous forms, so that they can be refused with advice."""

from functools import cache
from typing import Any

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedToken

from theorycheck.terms.reading import limits
from theorycheck.terms.reading.brackets import place
from theorycheck.terms.reading.source import Source

_GRAMMAR = """
start: clause ((COMMA | AND) clause)*
clause: sum ((RELATION | IN) sum)*

sum: term (SIGN term)*
term: SIGN* run ((TIMES | OVER) SIGN* run)*
run: _factor+
_factor: _atom | power | bare
power: _atom POWER exponent
exponent: SIGN* (_atom | power)

_atom: group | _plain
_plain: NUMBER | NAME | INFINITY | bars | call | fraction | root | order
group: OPEN sum (COMMA sum)* CLOSE
bars: OPEN_BAR sum CLOSE_BAR
fraction: FRACTION group group
root: ROOT group | INDEXED_ROOT group group
order: ORDER group

call: head group
bare: head (_plain | plain_power | bare)
plain_power: _plain POWER exponent -> power
head: FUNCTION (BASE _script)? (POWER SIGN? _script)?
_script: NUMBER | NAME | group

%declare NUMBER NAME INFINITY FUNCTION BASE FRACTION ROOT INDEXED_ROOT ORDER SIGN TIMES OVER POWER
%declare OPEN CLOSE OPEN_BAR CLOSE_BAR RELATION IN COMMA AND
"""

Node = Tree[Token] | Token


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def parse(source: Source, tokens: list[Token]) -> Tree[Token]:
    if not tokens:
        raise source.error(0, "the statement is empty")
    parser = _parser().parse_interactive("")
    try:
        for token in tokens:
            parser.feed_token(token)
    except UnexpectedToken as error:
        raise source.error(place(token), _complaint(token, error.expected)) from None
    try:
        tree: Tree[Token] = parser.feed_eof()
    except UnexpectedToken:
        raise source.error(len(source.text), "the statement stops too early") from None
    _check_nesting(source, tree)
    return tree


def _check_nesting(source: Source, tree: Tree[Token]) -> None:
    """Without recursion, so that all that follows may recurse."""
    pending = [(tree, 0)]
    while pending:
        node, depth = pending.pop()
        depth += node.data in ("sum", "exponent", "bare")
        if depth > limits.NESTING + 1:
            raise source.error(start_of(node), f"nested more than {limits.NESTING} deep")
        pending += [(child, depth) for child in node.children if isinstance(child, Tree)]


def _complaint(token: Token, expected: set[str]) -> str:
    if token.type in ("COLON", "FORALL"):
        return "this is read only in a goal such as 'for all x > 0: ...'"
    if expected == {"OPEN"}:
        return "expected an argument in brackets here"
    if "SIGN" not in expected and token.type == "SIGN":
        return "put this argument in brackets, as in exp(-x)"
    if token.type in ("RELATION", "IN", "AND") and "CLOSE" in expected:
        return "a relation cannot stand inside brackets"
    return "expected a number, a name or a bracket here"


def kind_of(node: Any) -> str:
    """The rule or the token type."""
    return str(node.data) if isinstance(node, Tree) else node.type if isinstance(node, Token) else ""


def sole(node: Any) -> Any:
    """The one factor that a sum consists of, or else the largest part with several."""
    while kind_of(node) in ("sum", "term", "run") and len(node.children) == 1:
        node = node.children[0]
    return node


def base_of(factor: Any) -> Any:
    return factor.children[0] if kind_of(factor) == "power" else factor


def bracketed(factor: Any) -> Any:
    """What stands in round or square brackets; None for any other factor."""
    is_group = kind_of(factor) == "group" and factor.children[0] in ("(", "[")
    return sole(factor.children[1]) if is_group else None


def start_of(node: Node) -> int:
    while isinstance(node, Tree):
        node = node.children[0]
    return place(node)
