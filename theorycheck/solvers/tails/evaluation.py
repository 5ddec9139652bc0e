"""The value at an exact point of an expression that holds tail probabilities."""

import sympy
from flint import fmpq

from theorycheck.errors import InputError
from theorycheck.solvers.tails.distributions import binomial_tail, chi_square_tail, gaussian_tail
from theorycheck.terms.formula import Quantity
from theorycheck.terms.probability import BinomialLowerTail, BinomialTail, GaussianTail, Tail
from theorycheck.terms.truth import ONE, Evaluation, NoValue, Real, Unsettled, minus, sign_at

_ROUNDED_SIZE = 2**4096


class TailEvaluation(Evaluation):
    """It also reads tails, floors and ceilings."""

    def _close_sign(self, node: Quantity) -> int:
        if (sign := sign_at(node, self._point)) is None:
            raise Unsettled
        return sign

    def _power(self, node: sympy.Pow) -> Real:
        # As in (1 - p)^n, the chance that none of no trials succeeds.
        return ONE if self.sign(node.base) == 0 and self.sign(node.exp) == 0 else super()._power(node)

    def _other(self, node: Quantity) -> Real:
        if isinstance(node, Tail):
            return self._tail(node)
        if node.func in (sympy.floor, sympy.ceiling):
            return Real(fmpq(self._rounded(node.args[0], up=node.func is sympy.ceiling)))
        raise InputError(f"{node} cannot be evaluated in a relation between probabilities")

    def _rounded(self, node: Quantity, *, up: bool) -> int:
        value = self.of(node)
        if value.is_exact:
            return int(value.rational.ceil() if up else value.rational.floor())
        if not (value.ball.rad() < 0.25 and abs(value.ball) < _ROUNDED_SIZE):
            raise Unsettled
        # With a radius this small, the value is less than 1 from the integer nearest to the midpoint.
        nearest = int((value.ball.mid() + 0.5).mid().floor().unique_fmpz())
        side = self.sign(minus(node, sympy.Integer(nearest)))
        return nearest + (max(side, 0) if up else min(side, 0))

    def _tail(self, node: Tail) -> Real:
        if isinstance(node, GaussianTail):
            return gaussian_tail(self.of(node.args[0]))
        if isinstance(node, BinomialTail | BinomialLowerTail):
            trials, chance, threshold = node.args
            n = self._rounded(trials, up=False)
            if n < 0 or n != self._rounded(trials, up=True):
                raise NoValue("the number of trials, {}, is not a whole number", trials)
            if self.sign(chance) < 0 or self.sign(minus(chance, sympy.S.One)) > 0:
                raise NoValue("{} is not a probability", chance)
            k = self._rounded(threshold, up=node.upper)
            upper = binomial_tail(n, self.of(chance), k if node.upper else k + 1)
        else:
            freedom, threshold = node.args
            if self.sign(freedom) <= 0:
                raise NoValue("the degrees of freedom, {}, are not positive", freedom)
            upper = chi_square_tail(self.of(freedom), self.of(threshold))
        return upper if node.upper else ONE - upper
