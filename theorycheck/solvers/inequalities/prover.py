"""The search for a proof: which method to try on a sign condition, and in what order."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice

from theorycheck.solvers.inequalities.abstraction import by_arithmetic
from theorycheck.solvers.inequalities.algebra import held, quotient, substituted, without_abs
from theorycheck.solvers.inequalities.balls import Balls, ball_sign
from theorycheck.solvers.inequalities.budget import Budget, OutOfSteps, TooLarge
from theorycheck.solvers.inequalities.factoring import factored
from theorycheck.solvers.inequalities.facts import Facts
from theorycheck.solvers.inequalities.formulas import (
    ANY_SIGN,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Constraint,
    Signs,
    all_of,
    domain,
    negation,
)
from theorycheck.solvers.inequalities.line import explained, survey
from theorycheck.solvers.inequalities.monotone import carry_out, plans
from theorycheck.solvers.inequalities.polynomial import Polynomials
from theorycheck.solvers.inequalities.printing import brief, stated
from theorycheck.solvers.inequalities.proof import Proof
from theorycheck.solvers.inequalities.sampling import FEW_TRIES, Draws, Sample
from theorycheck.solvers.inequalities.solving import linear_in
from theorycheck.solvers.inequalities.subdivision import boxes_needed
from theorycheck.solvers.inequalities.terms import Atom, Term, Undefined, product

_SAMPLES = 20
_FIRST_ATTEMPTS = 8
_MAX_PLANS = 4
_MAX_NESTING = 40
_RLIMIT = 20_000

DrawsByFacts = dict[tuple[Facts, tuple[Atom, ...]], Draws]
"""The samples of one problem, which its proofs share."""


class Prover:
    """A goal must be defined wherever the facts hold. `depth` bounds the nesting of derivative arguments."""

    def __init__(self, polynomials: Polynomials, draws: DrawsByFacts, budget: Budget) -> None:
        self.polynomials, self._draws, self.budget = polynomials, draws, budget
        self._proved: dict[tuple[Facts, Constraint], Proof] = {}
        self._failed: dict[tuple[Facts, Constraint], int] = {}
        self._nesting = 0

    def show(self, facts: Facts, goal: Constraint, depth: int) -> Proof | None:
        self.budget.spend(50 + 10 * goal.term.size + 30 * len(facts.constraints))
        key = facts, goal
        if key not in self._proved and self._failed.get(key, -1) < depth and self._nesting < _MAX_NESTING:
            self._failed[key] = depth
            self._nesting += 1
            try:
                proof = self._attempt(facts, goal, depth)
            except (TooLarge, Undefined):
                proof = None
            finally:
                self._nesting -= 1
            if proof is not None:
                self._proved[key] = proof
        return self._proved.get(key)

    def each(self, facts: Facts, goals: Iterable[Constraint], depth: int) -> list[Proof] | None:
        """Proofs of all the goals in order, so that an earlier one may be what defines a later one."""
        proofs = []
        for goal in goals:
            if not facts.signs(goal.term) <= goal.signs:
                proof = self.show(facts, goal, depth)
                if proof is None:
                    return None
                proofs.append(proof)
        return proofs

    def strict_sign(self, facts: Facts, term: Term) -> int | None:
        shown = (sign for sign in (1, -1) if self.show(facts, Constraint(term.scaled(sign), POSITIVE), 0))
        return facts.strict_sign(term) or next(shown, None)

    def points(self, facts: Facts, term: Term, attempts: int = 2 * _SAMPLES) -> Iterator[Sample]:
        variables = tuple(sorted({*facts.variables, *term.variables}))
        if (facts, variables) not in self._draws:
            self._draws[facts, variables] = Draws(facts.formula, variables, tries=FEW_TRIES)
        return islice(self._draws[facts, variables].first(attempts, self.budget), _SAMPLES)

    def seen(self, facts: Facts, term: Term, signs: Signs, attempts: int = 2 * _SAMPLES) -> bool:
        """Whether the term has one of these signs at some sample."""
        for point in self.points(facts, term, attempts):
            self.budget.spend(term.size)
            if ball_sign(point.at.of(term)) in signs:
                return True
        return False

    @contextmanager
    def _limited(self, steps: int) -> Iterator[None]:
        """Give up on the block, but not on the proof, when it has used its steps."""
        whole = self.budget
        self.budget = whole.share(steps)
        try:
            with suppress(OutOfSteps, TooLarge, Undefined):
                yield
        finally:
            self.budget = whole
        whole.spend(0)

    def _attempt(self, facts: Facts, goal: Constraint, depth: int) -> Proof | None:
        if facts.signs(goal.term) <= goal.signs:
            return _at_sight(facts, goal)
        facts = facts.plus(*domain(goal.term))
        if (excluded := next(filter(facts.excludes, facts.constraints), None)) is not None:
            return Proof(f"{stated(excluded)} cannot hold here, by the signs and ranges of its parts.")
        wrong = ANY_SIGN - goal.signs
        if self.seen(facts, goal.term, wrong, _FIRST_ATTEMPTS):
            return None
        # Without a point, the facts may contradict one another in variables that the goal lacks.
        if (linked := facts.bearing_on(goal.term.variables)) is not facts and any(
            self.points(facts, goal.term)
        ):
            facts = linked
        for simplify in (self._by_substitution, self._without_known_abs):
            simpler = simplify(facts, goal)
            if simpler is not None:
                text, new_facts, new_goal = simpler
                proof = self.show(new_facts, new_goal, depth)
                return proof and Proof("", (Proof(text), proof))
        core = Constraint(facts.reduced(goal.term), goal.signs)
        methods: tuple[Callable[[Facts, Constraint, int], Proof | None], ...] = (
            self._on_the_line,
            self._by_arithmetic,
            lambda facts, _, depth: self._by_cases_of_abs(facts, goal, depth),
            self._by_both_signs,
            self._by_factors,
            lambda facts, core, depth: self._by_derivative(facts, core, goal.term, depth),
        )
        for place, method in enumerate(methods):
            # The first two methods cost less than the rest of the samples, and end most proofs.
            if place == 2 and self.seen(facts, goal.term, wrong):
                return None
            proof = method(facts, core, depth)
            if proof is not None:
                if core.term.variables and len(factored(goal.term).powers) != len(factored(core.term).powers):
                    text = f"{stated(goal)}, by clearing factors of known sign from this:"
                    return Proof(text, (proof,))
                return proof
        return None

    def _by_substitution(self, facts: Facts, goal: Constraint) -> tuple[str, Facts, Constraint] | None:
        for fact in facts.constraints:
            if fact.signs != NULL:
                continue
            term = facts.reduced(fact.term)
            lines = [(v, line) for v in sorted(term.variables) if (line := linear_in(term, v))]
            for variable, (slope, offset) in sorted(lines, key=lambda entry: entry[1][0].size):
                if 0 in facts.signs(slope):
                    continue
                value = {variable: quotient(-offset, slope)}
                rest = [
                    Constraint(substituted(c.term, value), c.signs) for c in facts.constraints if c != fact
                ]
                text = f"Put {variable.name} = {brief(value[variable])}."
                return text, Facts(rest), Constraint(substituted(goal.term, value), goal.signs)
        return None

    def _without_known_abs(self, facts: Facts, goal: Constraint) -> tuple[str, Facts, Constraint] | None:
        for atom in _abs_atoms(facts, goal):
            for sign in (1, -1):
                side = Constraint(atom.argument.scaled(sign), NONNEGATIVE)
                if facts.signs(side.term) <= NONNEGATIVE:
                    return f"Here {stated(side)}, which settles abs({brief(side.term)}).", *_signed(
                        facts, goal, atom, sign
                    )
        return None

    def _on_the_line(self, facts: Facts, goal: Constraint, depth: int) -> Proof | None:
        if len(goal.term.variables) != 1:
            return None
        (variable,) = goal.term.variables
        own = [fact for fact in facts.constraints if fact.term.variables == {variable}]
        own += facts.bounds_on(variable) if len(own) < len(facts.constraints) else []
        with self._limited(300_000 if depth else 40_000):
            found = survey(all_of([*own, negation(goal)]), variable, self.budget)
            if found.chart is not None and found.complete and not found.points:
                curved = [c.term for c in own if linear_in(c.term, variable) is None]
                where = f" where {stated(all_of(own))}" if own else f" for every {variable.name}"
                moves = explained(found.chart, list(dict.fromkeys([*curved, goal.term])))
                return Proof(f"{stated(goal)}{where}, by a chart of signs:", moves, "a chart of signs")
        return None

    def _by_arithmetic(self, facts: Facts, goal: Constraint, depth: int) -> Proof | None:
        formula = all_of([facts.formula, negation(goal)])
        return by_arithmetic(self.polynomials, formula, stated(goal), _RLIMIT, self.budget)

    def _by_cases_of_abs(self, facts: Facts, goal: Constraint, depth: int) -> Proof | None:
        atoms = _abs_atoms(facts, goal)
        if not atoms:
            return None
        cases = []
        for sign in (1, -1):
            side = Constraint(atoms[0].argument.scaled(sign), NONNEGATIVE)
            proof = (
                self.show(facts, Constraint(-side.term, POSITIVE), 0)
                if not self.seen(facts, side.term, NONNEGATIVE)
                else None
            )
            proof = proof or self.show(*_signed(facts, goal, atoms[0], sign), depth)
            if proof is None:
                return None
            cases.append(Proof(f"Case {stated(side)}:", (proof,)))
        return Proof(f"{stated(goal)}, by cases:", tuple(cases))

    def _by_both_signs(self, facts: Facts, goal: Constraint, depth: int) -> Proof | None:
        if goal.signs == NULL:
            halves = self.each(facts, (Constraint(goal.term.scaled(s), NONNEGATIVE) for s in (1, -1)), depth)
            return (
                None
                if halves is None
                else Proof(f"{stated(goal)}, as each side bounds the other:", tuple(halves))
            )
        if goal.signs == NONZERO:
            proofs = (self.show(facts, Constraint(goal.term.scaled(s), POSITIVE), depth) for s in (1, -1))
            return next((proof for proof in proofs if proof is not None), None)
        return None

    def _by_factors(self, facts: Facts, goal: Constraint, depth: int) -> Proof | None:
        """Take the smallest factor by itself: it has one sign, or each of its signs is a case."""
        form = factored(goal.term)
        if goal.signs == NULL or (len(form.powers) < 2 and all(e == 1 for _, e in form.powers)):
            return None
        (base, exponent), *others = form.powers
        rest = product(held(other, e) for other, e in others).scaled(form.coefficient)
        cases = [] if 0 in goal.signs else self.each(facts, [Constraint(base, NONZERO)], depth)
        if cases is None:
            return None
        for sign in (1, -1):
            side = Constraint(base.scaled(sign), POSITIVE)
            seen = self.seen(facts, side.term, POSITIVE)
            proof = None if seen else self.show(facts, Constraint(-side.term, NONNEGATIVE), depth)
            if proof is None:
                remainder = Constraint(rest.scaled(sign if exponent % 2 == 1 else 1), goal.signs)
                inner = self.show(facts.plus(side), remainder, depth)
                if inner is None:
                    return None
                proof = Proof(f"Where {stated(side)}:", (inner,))
            cases.append(proof)
        return Proof(f"{stated(goal)}, by the sign of the factor {brief(base)}:", tuple(cases))

    def _by_derivative(self, facts: Facts, goal: Constraint, written: Term, depth: int) -> Proof | None:
        if (
            depth <= 0
            or goal.signs not in (POSITIVE, NONNEGATIVE)
            or any(a.kind == "abs" for a, _ in goal.term.powers)
        ):
            return None
        for plan in plans(self, facts, goal, written)[:_MAX_PLANS]:
            with self._limited(self.budget.steps * 2 // 3):
                proof = carry_out(self, facts, goal, plan, depth)
                if proof is not None:
                    return proof
        if goal.term.variables and self._nesting <= 6 and not self.seen(facts, goal.term, NULL):
            with self._limited(self.budget.steps // 2):
                count = boxes_needed(facts, Constraint(written, goal.signs), self.budget)
                if count is not None:
                    text = f"{stated(goal)}, by interval arithmetic on {count} boxes that cover the range."
                    return Proof(text, method="interval subdivision")
        return None


def _at_sight(facts: Facts, goal: Constraint) -> Proof:
    if factored(goal.term).coefficient == 0:
        return Proof(
            "" if not goal.term.parts else f"{brief(goal.term)} cancels to 0 over a common denominator."
        )
    if not goal.term.variables:
        value = Balls({}).of(goal.term).str(6, radius=False)
        return Proof(f"{stated(goal)}: the difference is {value}.", method="ball arithmetic")
    return Proof(f"{stated(goal)}, from the signs and ranges of its parts.", method="the signs of its parts")


def _abs_atoms(facts: Facts, goal: Constraint) -> list[Atom]:
    terms = [goal.term, *(fact.term for fact in facts.constraints)]
    return list(dict.fromkeys(atom for term in terms for atom, _ in term.powers if atom.kind == "abs"))


def _signed(facts: Facts, goal: Constraint, atom: Atom, sign: int) -> tuple[Facts, Constraint]:
    """The problem in the case where the argument of an abs has the given sign, or is zero."""
    rest = [Constraint(without_abs(c.term, atom, sign), c.signs) for c in facts.constraints]
    side = Constraint(atom.argument.scaled(sign), NONNEGATIVE)
    return Facts([*rest, side]), Constraint(without_abs(goal.term, atom, sign), goal.signs)
