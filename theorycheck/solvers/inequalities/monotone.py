"""The derivative argument in several variables.

To show h >= 0, move one variable x to an anchor a, which may depend on the others or be infinite. If h does
not grow on the way, and is not negative on arrival, it was not negative at the start. The slope and the value
at the anchor are goals of their own, so repeating the argument gives convexity and Taylor's theorem.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from theorycheck.solvers.inequalities.facts import Facts
from theorycheck.solvers.inequalities.formulas import Constraint, domain
from theorycheck.solvers.inequalities.lemmas import sides
from theorycheck.solvers.inequalities.limits import limit
from theorycheck.solvers.inequalities.proof import ProofTree, brief, stated
from theorycheck.solvers.inequalities.prover import SignProver, Subgoal
from theorycheck.solvers.inequalities.sampling import Draw, apparent_sign
from theorycheck.solvers.inequalities.signchart import divisor_for, outermost_atoms
from theorycheck.solvers.inequalities.solving import linear_in, zeros
from theorycheck.terms.normal.algebra import derivative, log, quotient, substituted
from theorycheck.terms.normal.balls import Balls
from theorycheck.terms.normal.signs import NONNEGATIVE, NONZERO, POSITIVE
from theorycheck.terms.normal.sums import ONE, ZERO, Atom, Term, TooLarge, Undefined, raised

_MAX_SIZE = 150
_MAX_ROUTES = 4


@dataclass(frozen=True)
class Route:
    term: Term
    """Has the sign of the goal's term, for `reason`, once each of `positive` is shown to be."""
    reason: str
    positive: tuple[Term, ...]
    variable: Atom
    anchor: Term | int
    """A term without the variable, or 1 or -1 for an infinity."""


def by_derivative(prover: SignProver, subgoal: Subgoal) -> ProofTree | None:
    facts, goal, written, depth = subgoal
    for route in _routes(prover, facts, goal, written.term)[:_MAX_ROUTES] if subgoal.suits_calculus else ():
        with prover.limited(prover.budget.steps * 2 // 3):
            if (proof := _carry_out(prover, facts, goal, route, depth)) is not None:
                return proof
    return None


def _routes(prover: SignProver, facts: Facts, goal: Constraint, written: Term) -> list[Route]:
    """Those that no sample contradicts, the one with the simplest slope first."""
    points = list(prover.points(facts, written))
    ranked: list[tuple[int, Route]] = []
    for variable in sorted(goal.term.variables):
        for term, reason, positive in dict.fromkeys(_equivalents(goal.term, written, variable, points)):
            prover.budget.spend(60 * term.size)
            try:
                slope = derivative(term, variable)
                anchors = _anchors(facts, term, slope, variable)
            except (TooLarge, Undefined):
                continue
            core = facts.reduced(slope)
            effort = core.size + 8 * sum(a.kind in ("exp", "log", "erf") for a in core.atoms if a.variables)
            slopes = [apparent_sign(point.at.of(slope)) for point in points]
            for anchor in anchors if core.size <= _MAX_SIZE else ():
                prover.budget.spend(len(points) * term.size)
                if (penalty := _screened(term, variable, anchor, points, slopes)) is not None:
                    ranked.append((effort + penalty, Route(term, reason, positive, variable, anchor)))
    return [route for _, route in sorted(ranked, key=lambda entry: entry[0])]


def _equivalents(
    term: Term, written: Term, variable: Atom, points: list[Draw]
) -> Iterator[tuple[Term, str, tuple[Term, ...]]]:
    def usual_sign(other: Term) -> int:
        signs = {apparent_sign(point.at.of(other)) for point in points} - {None}
        return 1 if signs == {1} else -1 if signs == {-1} else 0

    yield term, "", ()
    if written != term:
        yield written, "", ()
    with suppress(TooLarge, Undefined):
        for atom in outermost_atoms(term, variable)[:2]:
            divisor = divisor_for(term, atom)
            if variable in divisor.variables and divisor != term and (sign := usual_sign(divisor)):
                divisor = divisor.scaled(sign)
                yield quotient(term, divisor), f"after division by {brief(divisor)}", (divisor,)
        above = Term({monomial: c for monomial, c in term.parts if c > 0})
        for left, right in dict.fromkeys([sides(term) or (above, above - term), (above, above - term)]):
            sign = usual_sign(left)
            if sign and usual_sign(right) == sign and any(a.kind in ("exp", "group") for a in term.atoms):
                left, right = (left, right) if sign > 0 else (-right, -left)
                yield log(left) - log(right), "after taking logs of both sides", (left, right)


def _anchors(facts: Facts, term: Term, slope: Term, variable: Atom) -> list[Term | int]:
    edges = [zero for fact in facts.constraints for zero in zeros(fact.term, variable)]
    others = [raised(other).scaled(side) for other in sorted(term.variables - {variable}) for side in (1, -1)]
    inner = [zero for atom in term.atoms for zero in zeros(raised(atom), variable) if atom.kind != "exp"]
    return [*dict.fromkeys([*zeros(slope, variable), *edges, ZERO, ONE, *others, *inner]), 1, -1]


def _screened(
    term: Term, variable: Atom, anchor: Term | int, points: list[Draw], slopes: list[int | None]
) -> int | None:
    """A penalty for the work that the anchor leaves, or None if a sample speaks against it."""
    arrivals, guards = set(), [guard.term for guard in domain(term, variable)]
    for point, slope in zip(points, slopes, strict=True):
        start = point.balls[variable]
        place = anchor * (1 + abs(start)) * 1e9 if isinstance(anchor, int) else point.at.of(anchor)
        away = apparent_sign(start - place)
        if away is None or (slope or 0) * away < 0:
            return None
        here, there = point.at, Balls({**point.balls, variable: place})
        if any(here.of(guard) * there.of(guard) < 0 for guard in guards):
            return None
        value = there.of(term)
        if not value.is_finite() and away:
            value = Balls({**point.balls, variable: place + (start - place) * 1e-12}).of(term)
        if value < (-1e-6 if isinstance(anchor, int) else 0):
            return None
        arrivals.add(apparent_sign(value))
    return 12 if isinstance(anchor, int) else anchor.size + 6 * (arrivals != {0})


def _carry_out(
    prover: SignProver, facts: Facts, goal: Constraint, route: Route, depth: int
) -> ProofTree | None:
    variable, anchor = route.variable, route.anchor
    needs = [Constraint(term, POSITIVE) for term in route.positive]
    needs += domain(anchor) if isinstance(anchor, Term) else []
    parts = prover.each(facts, needs, 0)
    if parts is None:
        return None
    facts = facts.plus(*needs, *domain(route.term))
    directions = [-anchor] if isinstance(anchor, int) else [1, -1]
    if isinstance(anchor, Term):
        for away in (1, -1):
            placed = prover.show(facts, Constraint((raised(variable) - anchor).scaled(away), NONNEGATIVE), 0)
            if placed is not None:
                parts, directions = [*parts, placed], [away]
                break
    for away in directions:
        proof = _one_side(prover, facts, goal, route, away, depth)
        if proof is None:
            return None
        parts.append(proof)
    target = brief(anchor) if isinstance(anchor, Term) else "infinity" if anchor > 0 else "-infinity"
    reason = f" ({route.reason})" if route.reason else ""
    move = f"does not grow as {variable.name} moves to {target}"
    text = f"{stated(goal)}, because h = {brief(route.term)}{reason} {move}:"
    return ProofTree(text, tuple(parts), "a derivative argument")


def _one_side(
    prover: SignProver, facts: Facts, goal: Constraint, route: Route, away: int, depth: int
) -> ProofTree | None:
    """The case in which the variable lies at the anchor, or from it in the direction `away`."""
    variable, term = route.variable, route.term
    anchor = route.anchor if isinstance(route.anchor, Term) else None
    distance = ONE if anchor is None else (raised(variable) - anchor).scaled(away)
    region = facts.plus(Constraint(distance, NONNEGATIVE))
    others, path = _path(prover, region, variable, anchor, away)
    path = path.plus(Constraint(distance, POSITIVE))
    guards = domain(term, variable)
    smooth = prover.each(path, guards, 0)
    if smooth is None:
        return None
    path = path.plus(*guards)
    value, reached, defined = _arrival(prover, others, term, variable, anchor, away)
    if not isinstance(value, Term):
        return None
    slope = derivative(term, variable).scaled(away)
    options = [(goal.signs, NONNEGATIVE)] + [(NONNEGATIVE, POSITIVE)] * (goal.signs == POSITIVE)
    for value_signs, slope_signs in options:
        # A limit, or strictness that comes from the slope, says nothing about a point at the anchor itself.
        apart = [] if reached and slope_signs == NONNEGATIVE else [Constraint(distance, NONZERO)]
        if (
            (off := prover.each(facts, apart, 0)) is not None
            and (arrival := prover.show(others, Constraint(value, value_signs), depth)) is not None
            and (descent := prover.show(path, Constraint(slope, slope_signs), depth - 1)) is not None
        ):
            where = "" if anchor is None else f"For {stated(Constraint(distance, NONNEGATIVE))}: "
            sign = (">" if away > 0 else "<") + "=" * (slope_signs == NONNEGATIVE)
            text = (
                f"{where}h {'is' if reached else 'tends to'} {brief(value)} there, "
                f"and on the way dh/d{variable.name} = {brief(slope.scaled(away))} {sign} 0."
            )
            return ProofTree(text, (*off, *smooth, *defined, arrival, descent))
    return None


def _path(
    prover: SignProver, region: Facts, variable: Atom, anchor: Term | None, away: int
) -> tuple[Facts, Facts]:
    """What is known of the other variables, and what holds strictly between the point and the anchor.

    A constraint that is linear in the variable holds on the way if it holds, weakly, at the far end.
    """
    free = [fact for fact in region.constraints if variable not in fact.term.variables]
    kept = []
    bounds: dict[int, list[tuple[Term, Constraint]]] = {1: [], -1: []}
    for fact in (*region.constraints, *region.bounds_on(variable)):
        if variable not in fact.term.variables or fact.signs not in (POSITIVE, NONNEGATIVE):
            continue
        if linear_in(fact.term, variable) is None:
            fact = Constraint(region.reduced(fact.term), fact.signs)
        line = linear_in(fact.term, variable)
        if line is None:
            continue
        slope, offset = line
        if sign := region.strict_sign(slope):
            free.append(Constraint(slope.scaled(sign), POSITIVE))
            bounds[sign].append((quotient(-offset, slope), fact))
        far = slope.scaled(-away) if anchor is None else slope * anchor + offset
        if region.signs(slope.scaled(-away)) <= NONNEGATIVE or prover.show(
            region, Constraint(far, NONNEGATIVE), 0
        ):
            kept.append(fact)
            free.append(Constraint(far, NONNEGATIVE))
    for lower, below in bounds[1]:
        for upper, above in bounds[-1]:
            free.append(Constraint(upper - lower, below.signs & above.signs))
    free = [fact for fact in free if not Facts(()).signs(fact.term) <= fact.signs]
    return Facts(free), Facts([*free, *kept])


def _arrival(
    prover: SignProver, others: Facts, term: Term, variable: Atom, anchor: Term | None, away: int
) -> tuple[Term | int | None, bool, list[ProofTree]]:
    """The value at the anchor or the limit there, which of the two it is, and why it is defined."""
    if anchor is not None:
        with suppress(Undefined):
            guards = [Constraint(substituted(g.term, {variable: anchor}), g.signs) for g in domain(term)]
            if (defined := prover.each(others, guards, 0)) is not None:
                return substituted(term, {variable: anchor}), True, defined
    value = limit(term, variable, anchor, -away, lambda c: prover.strict_sign(others, c), prover.budget)
    return value, False, []
