"""The solver of orders takes every variable to be positive. Refuse a problem that says otherwise."""

from collections.abc import Sequence

from theorycheck.terms.reading.stream import Spot, Stream, first_order, spots


def check_orders(streams: Sequence[Stream]) -> list[str]:
    order = first_order(streams)
    if order is None:
        return []
    if any(stream.is_given and stream.source.label == "goal" for stream in streams):
        raise order.source.error(
            order.at, "'for all' may let the hidden constant depend on its variable; give that a value"
        )
    for sign in spots([stream for stream in streams if stream.is_given], "SIGN"):
        if sign.name == "-" and _is_lower_end(sign):
            raise sign.source.error(
                sign.at, "beside an order statement every variable is positive; state it for abs(x), or x > 0"
            )
    return ["every variable is positive, as in any order statement"]


def _is_lower_end(minus: Spot) -> bool:
    """The minus of x > -1, -1 < x or x in (-1, 1)."""
    before = Spot(minus.stream, minus.index - 2)
    if minus.near(-1) in (">", ">=") or before.near(0).type == "IN":
        subject = Spot(minus.stream, before.index - (before.near(0).type == "IN"))
        return subject.near(0).type == "NAME" and subject.is_side
    offset = 1
    while minus.near(offset).type not in ("", "RELATION", "SIGN", "COMMA", "AND"):
        offset += 1
    subject = Spot(minus.stream, minus.index + offset + 1)
    is_first = minus.near(-1).type in ("", "COMMA", "AND")
    return (
        is_first and minus.near(offset) in ("<", "<=") and subject.near(0).type == "NAME" and subject.is_side
    )
