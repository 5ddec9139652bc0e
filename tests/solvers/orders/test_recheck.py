import ast
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

from theorycheck.solvers import logic
from theorycheck.solvers.logic import Both, Either, leaves
from theorycheck.solvers.orders import decide, prove, recheck
from theorycheck.solvers.orders.prove import Hypothesis, OrderProver
from theorycheck.solvers.orders.recheck.certificate import (
    CaseSplit,
    Certificate,
    Clash,
    LinearInequality,
    Premise,
)
from theorycheck.solvers.orders.recheck.family import AlongFamily, is_witness
from theorycheck.solvers.orders.recheck.proof import flaw, trial_families
from theorycheck.solvers.orders.recheck.series import T
from theorycheck.solvers.orders.vocabulary import Fact, big_o

SQUEEZED = "s = Omega(n*d^(-3/4)); s = O(d^(-1/2))"


class Case:
    def __init__(self, goal, given):
        self.goal, self.given = goal, list(given.values())
        hypotheses = [Hypothesis(*item) for item in given.items()]
        self.certificate = OrderProver([goal], hypotheses, False).proof(goal, hypotheses).certificate
        self.names = sorted({s.name for each in (goal, *self.given) for s in each.free_symbols})
        assert self.flaw() is None

    def flaw(self, **changes):
        trials = [AlongFamily(family) for family in trial_families(self.names)]
        return flaw(replace(self.certificate, **changes), self.goal, self.given, trials)

    def passed_off(self, goal, given):
        """The same certificate, with its premises said to come from another problem."""
        sources = dict(zip([self.goal, *self.given], [goal, *given.values()], strict=True))
        self.goal, self.given = goal, list(given.values())
        premises = (replace(each, source=sources.get(each.source)) for each in self.certificate.premises)
        return self.flaw(premises=tuple(premises))


@pytest.fixture
def powers(read):
    return Case(*read("d = Omega(n^4)", SQUEEZED))


@pytest.fixture
def cases(read):
    return Case(*read("a + b = O(max(a, b))"))


@pytest.mark.parametrize("factor", [Fraction(5, 4), 0, -1])
@pytest.mark.parametrize("index", range(3))
def test_a_changed_power_is_rejected(powers, index, factor):
    weights = list(powers.certificate.proof.weights)
    weights[index] = (weights[index][0], weights[index][1] * factor)
    assert "does not add up" in powers.flaw(proof=Clash(tuple(weights)))


def test_an_empty_product_proves_nothing(powers):
    assert "does not add up" in powers.flaw(proof=Clash(()))


def test_a_tie_is_not_absurd(powers):
    row, weight = powers.certificate.proof.weights[0]
    at_most = replace(row, strict=False)
    at_least = LinearInequality(tuple((unknown, -w) for unknown, w in row.weights), Fraction(), False)
    tie = Certificate((Premise(Both((at_most, at_least))),), Clash(((at_most, weight), (at_least, weight))))
    assert "does not add up" in flaw(tie, powers.goal, [], [])


def test_a_missing_case_is_rejected(cases):
    split = cases.certificate.proof
    assert "a case is missing" in cases.flaw(proof=CaseSplit(split.on, split.cases[:-1]))


def test_a_split_on_fewer_alternatives_is_rejected(cases):
    split = cases.certificate.proof
    assert "not among its premises" in cases.flaw(
        proof=CaseSplit(Either(split.on.parts[:1]), split.cases[:1])
    )


def test_a_case_cannot_borrow_from_another(cases):
    split = cases.certificate.proof
    assert "not among its premises" in cases.flaw(proof=CaseSplit(split.on, split.cases[::-1]))


def test_every_premise_is_needed(cases):
    premises = cases.certificate.premises
    for index in range(len(premises)):
        assert "not among" in cases.flaw(premises=premises[:index] + premises[index + 1 :])


def test_a_hypothesis_that_was_not_given_is_rejected(powers):
    powers.given.pop()
    assert "it assumes s = O(" in powers.flaw()


def test_a_proof_of_a_goal_is_no_proof_of_a_contradiction(powers):
    assert "the opposite of" in flaw(powers.certificate, None, powers.given, [])


def test_a_hypothesis_cannot_pass_as_a_fact(powers):
    premises = tuple(p if p.denied else Premise(p.formula) for p in powers.certificate.premises)
    assert powers.flaw(premises=premises) == "a fact is false"


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (("d = Omega(n^4)", SQUEEZED), ("d = Omega(n^4.001)", SQUEEZED)),
        (("d = Omega(n^4)", SQUEEZED), ("d = Omega(n^4)", SQUEEZED.replace("3/4", "4/5"))),
        (("y = O(x)", "x >= y"), ("x = O(y)", "x >= y")),
        (("y = O(x)", "x >= y"), ("y = O(x)", "x <= y")),
        (("y = o(x)", "x = omega(y)"), ("y = o(x)", "x = Omega(y)")),
        (("n*log(n) = O~(n)", "n >= 2"), ("n*log(n) = O(n)", "n >= 2")),
        (("1 = O(n - 1)", "n >= 1.001"), ("1 = O(n - 1)", "n >= 1")),
    ],
)
def test_a_certificate_for_a_nearby_problem_is_rejected(read, true, false):
    assert "it misreads" in Case(*read(*true)).passed_off(*read(*false))


@pytest.mark.parametrize(("goal", "given"), [("x = O(y)", ""), ("z = O(1)", "y = o(x)")])
def test_a_false_fact_in_the_search_gives_no_verdict(monkeypatch, decided, goal, given):
    def planted(comparisons, reader):
        x, y = reader.read(*sympy.symbols("x y"))
        return lambda k: [Fact("x = O(y)", big_o(x, y))]

    monkeypatch.setattr(prove, "facts", planted)
    decision = decided(goal, given)
    assert (decision.outcome, decision.summary.split(": ")[-1]) == ("undecided", "a fact is false")


def test_a_wrong_case_analysis_in_the_search_gives_no_verdict(monkeypatch, decided):
    def careless(formulas):
        return Clash(tuple((row, Fraction(1)) for formula in formulas for row in leaves(formula)))

    monkeypatch.setattr(prove, "proof_by_cases", careless)
    assert "failed its check" in decided("d = Omega(n^4)", SQUEEZED).summary


@pytest.mark.parametrize(
    ("change", "accepted"),
    [
        ({}, True),
        ({"d": T**5, "s": T ** sympy.Rational(-5, 2)}, False),
        ({"s": sympy.log(T) / T**2}, False),
        ({"n": T * sympy.log(sympy.log(T))}, False),
        ({"n": -T}, False),
        ({"s": T - T}, False),
        ({"m": 2 - 1 / T}, False),
    ],
)
def test_a_changed_family_is_rejected(read, change, accepted):
    goal, given = read("d = Omega(n^5)", f"{SQUEEZED}; m >= 2")
    family = {"n": T, "d": T**4, "s": T**-2, "m": sympy.Integer(2)} | change
    assert is_witness(AlongFamily(family), goal, given.values()) is accepted


def test_a_goal_that_is_undefined_along_a_family_is_not_refuted_by_it(read):
    goal, _ = read("sqrt(1 - x) = O(1)")
    assert not is_witness(AlongFamily({"x": T}), goal, [])


def test_a_wrong_family_from_the_search_gives_no_verdict(monkeypatch, decided):
    monkeypatch.setattr(decide, "families", lambda *_, **__: iter([{"n": T, "d": T**3, "s": T**-2}]))
    assert decided("d = Omega(n^5)", SQUEEZED).outcome == "undecided"


def test_the_checks_import_nothing_from_the_search():
    imported = set()
    for path in Path(recheck.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported |= {getattr(node, "module", None) or alias.name for alias in node.names}
    outside = {
        name for name in imported if name.startswith(("theorycheck", "z3")) and ".recheck." not in name
    }
    allowed = ("solvers.logic", "terms.asymptotic", "terms.exact", "terms.formula", "terms.truth")
    assert outside == {f"theorycheck.{name}" for name in allowed}
    assert "theorycheck" not in Path(logic.__file__).read_text()
