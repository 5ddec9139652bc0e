"""The connectives of formulas of linear arithmetic."""

from theorycheck.solvers.orders.recheck.certificate import Both, Either, Formula, LinearInequality

TRUE = Both(())
FALSE = Either(())


def both(*parts: Formula) -> Formula:
    flat = [inner for part in parts for inner in (part.parts if isinstance(part, Both) else (part,))]
    flat = list(dict.fromkeys(flat))
    return FALSE if FALSE in flat else TRUE if not flat else flat[0] if len(flat) == 1 else Both(tuple(flat))


def either(*parts: Formula) -> Formula:
    flat = [inner for part in parts for inner in (part.parts if isinstance(part, Either) else (part,))]
    flat = list(dict.fromkeys(flat))
    return TRUE if TRUE in flat else FALSE if not flat else flat[0] if len(flat) == 1 else Either(tuple(flat))


def negated(formula: Formula) -> Formula:
    if isinstance(formula, LinearInequality):
        return formula.opposite
    return (either if isinstance(formula, Both) else both)(*map(negated, formula.parts))


def implies(condition: Formula, *consequences: Formula) -> Formula:
    return either(negated(condition), both(*consequences))


def iff(left: Formula, right: Formula) -> Formula:
    return both(implies(left, right), implies(right, left))
