"""The search for a proof of one sign condition."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import NamedTuple

from theorycheck.solvers.inequalities.budget import Budget, OutOfSteps
from theorycheck.solvers.inequalities.facts import Facts
from theorycheck.solvers.inequalities.formulas import Constraint, domain
from theorycheck.solvers.inequalities.nlsat import Polynomials
from theorycheck.solvers.inequalities.proof import ProofTree, brief, stated
from theorycheck.solvers.inequalities.sampling import FEW_TRIES, Draw, Draws
from theorycheck.solvers.inequalities.solving import linear_in
from theorycheck.terms.normal.algebra import quotient, substituted, without_abs
from theorycheck.terms.normal.balls import Balls, ball_sign
from theorycheck.terms.normal.factoring import factored
from theorycheck.terms.normal.signs import ANY_SIGN, NONNEGATIVE, NULL, POSITIVE, Signs
from theorycheck.terms.normal.sums import Atom, Term, TooLarge, Undefined

_SAMPLES = 20
_FIRST_ATTEMPTS = 8
_CHEAP_TACTICS = 2
_MAX_NESTING = 40

DrawsByFacts = dict[tuple[Facts, tuple[Atom, ...]], Draws]
"""The samples of one problem, which its proofs share."""


class Subgoal(NamedTuple):
    """What a tactic is asked to show. The goal is defined wherever the facts hold."""

    facts: Facts
    goal: Constraint
    """Without its factors of known sign."""
    written: Constraint
    """With them."""
    depth: int
    """How deeply derivative arguments may still nest."""

    @property
    def suits_calculus(self) -> bool:
        smooth = not any(atom.kind == "abs" for atom, _ in self.goal.term.powers)
        return self.depth > 0 and self.goal.signs in (POSITIVE, NONNEGATIVE) and smooth


Tactic = Callable[["SignProver", Subgoal], ProofTree | None]


class SignProver:
    """It simplifies a goal, tries each tactic in turn, and remembers what it has shown and failed to."""

    def __init__(
        self, tactics: Sequence[Tactic], polynomials: Polynomials, draws: DrawsByFacts, budget: Budget
    ) -> None:
        self._tactics, self.polynomials, self._draws, self.budget = tactics, polynomials, draws, budget
        self._proved: dict[tuple[Facts, Constraint], ProofTree] = {}
        self._failed: dict[tuple[Facts, Constraint], int] = {}
        self.nesting = 0

    def show(self, facts: Facts, goal: Constraint, depth: int) -> ProofTree | None:
        self.budget.spend(50 + 10 * goal.term.size + 30 * len(facts.constraints))
        key = facts, goal
        if key not in self._proved and self._failed.get(key, -1) < depth and self.nesting < _MAX_NESTING:
            self._failed[key] = depth
            self.nesting += 1
            try:
                proof = self._attempt(facts, goal, depth)
            except (TooLarge, Undefined):
                proof = None
            finally:
                self.nesting -= 1
            if proof is not None:
                self._proved[key] = proof
        return self._proved.get(key)

    def each(self, facts: Facts, goals: Iterable[Constraint], depth: int) -> list[ProofTree] | None:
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

    def points(self, facts: Facts, term: Term, attempts: int = 2 * _SAMPLES) -> Iterator[Draw]:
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
    def limited(self, steps: int) -> Iterator[None]:
        """Give up on the block, but not on the proof, when it has used its steps."""
        whole = self.budget
        self.budget = whole.share(steps)
        try:
            with suppress(OutOfSteps, TooLarge, Undefined):
                yield
        finally:
            self.budget = whole
        whole.spend(0)

    def _attempt(self, facts: Facts, goal: Constraint, depth: int) -> ProofTree | None:
        if facts.signs(goal.term) <= goal.signs:
            return _at_sight(facts, goal)
        facts = facts.plus(*domain(goal.term))
        if (excluded := next(filter(facts.excludes, facts.constraints), None)) is not None:
            return ProofTree(f"{stated(excluded)} cannot hold here, by the signs and ranges of its parts.")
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
                return proof and ProofTree("", (ProofTree(text), proof))
        core = Constraint(facts.reduced(goal.term), goal.signs)
        for place, tactic in enumerate(self._tactics):
            # The cheap tactics cost less than the rest of the samples, and end most proofs.
            if place == _CHEAP_TACTICS and self.seen(facts, goal.term, wrong):
                return None
            if (proof := tactic(self, Subgoal(facts, core, goal, depth))) is None:
                continue
            if core.term.variables and len(factored(goal.term).powers) != len(factored(core.term).powers):
                return ProofTree(f"{stated(goal)}, by clearing factors of known sign from this:", (proof,))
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
        for atom in abs_atoms(facts, goal):
            for sign in (1, -1):
                side = Constraint(atom.argument.scaled(sign), NONNEGATIVE)
                if facts.signs(side.term) <= NONNEGATIVE:
                    text = f"Here {stated(side)}, which settles abs({brief(side.term)})."
                    return text, *signed(facts, goal, atom, sign)
        return None


def _at_sight(facts: Facts, goal: Constraint) -> ProofTree:
    if factored(goal.term).coefficient == 0:
        return ProofTree(
            "" if not goal.term.parts else f"{brief(goal.term)} cancels to 0 over a common denominator."
        )
    if not goal.term.variables:
        value = Balls({}).of(goal.term).str(6, radius=False)
        return ProofTree(f"{stated(goal)}: the difference is {value}.", method="ball arithmetic")
    return ProofTree(
        f"{stated(goal)}, from the signs and ranges of its parts.", method="the signs of its parts"
    )


def abs_atoms(facts: Facts, goal: Constraint) -> list[Atom]:
    terms = [goal.term, *(fact.term for fact in facts.constraints)]
    return list(dict.fromkeys(atom for term in terms for atom, _ in term.powers if atom.kind == "abs"))


def signed(facts: Facts, goal: Constraint, atom: Atom, sign: int) -> tuple[Facts, Constraint]:
    """The problem in the case where the argument of an abs has the given sign, or is zero."""
    rest = [Constraint(without_abs(c.term, atom, sign), c.signs) for c in facts.constraints]
    side = Constraint(atom.argument.scaled(sign), NONNEGATIVE)
    return Facts([*rest, side]), Constraint(without_abs(goal.term, atom, sign), goal.signs)
