"""The solver of orders takes every variable to be positive. Refuse a problem that says otherwise."""

from collections.abc import Sequence

from theorycheck.terms.reading.context.spots import Scanned, Spot, first_order, spots


def check_orders(problem: Sequence[Scanned]) -> list[str]:
    order = first_order(problem)
    if order is None:
        return []
    if any(each.is_given and each.source.label == "goal" for each in problem):
        raise order.error("'for all' may let the hidden constant depend on its variable; give that a value")
    for sign in spots([each for each in problem if each.is_given], "SIGN"):
        if sign.name == "-" and _is_lower_end(sign):
            raise sign.error(
                "beside an order statement every variable is positive; state it for abs(x), or x > 0"
            )
    return ["every variable is positive, as in any order statement"]


def _is_lower_end(minus: Spot) -> bool:
    """The minus of x > -1, -1 < x or x in (-1, 1)."""
    if minus.kind(-2) == "IN":
        return minus.is_side(-3)
    if minus.text(-1) in (">", ">="):
        return minus.is_side(-2)
    offset = 1
    while minus.kind(offset) not in ("", "RELATION", "SIGN", "COMMA", "AND"):
        offset += 1
    is_first = minus.kind(-1) in ("", "COMMA", "AND")
    return is_first and minus.text(offset) in ("<", "<=") and minus.is_side(offset + 1)
