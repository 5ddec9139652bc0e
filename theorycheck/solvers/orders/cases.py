"""Find which formulas contradict one another, and a proof of that by cases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from math import lcm

import z3
from flint import fmpq

from theorycheck.solvers.logic import Both, Either, both, conjuncts, leaves, truth
from theorycheck.solvers.orders.recheck.certificate import (
    CaseProof,
    CaseSplit,
    Clash,
    Linear,
    LinearInequality,
    Unknown,
)
from theorycheck.solvers.simplex import Polyhedron, Vector, dot, sparse
from theorycheck.terms.normal.printing import smt_number

_RLIMIT = 3_000_000
_MOST_STEPS = 30_000
_INFINITESIMAL = 1 << 800


class Subsets:
    """Formulas loaded into z3 once, to be asked about in subsets, by position."""

    def __init__(self, formulas: Sequence[Linear]) -> None:
        context = z3.Context()
        self._solver = z3.SimpleSolver(ctx=context)
        self._solver.set(rlimit=_RLIMIT, ctrl_c=False)
        names: dict[Unknown, str] = {}
        texts: dict[Linear, str] = {}
        asserted = [
            f"(declare-const p{i} Bool)(assert (=> p{i} {_smt(f, names, texts)}))"
            for i, f in enumerate(formulas)
        ]
        self._solver.from_string("".join([*(f"(declare-const {n} Real)" for n in names.values()), *asserted]))
        self._switches = [z3.Bool(f"p{i}", context) for i in range(len(formulas))]
        self._position = {switch.get_id(): i for i, switch in enumerate(self._switches)}

    def clash(self, chosen: Iterable[int]) -> bool:
        # `Solver.check` looks up the sort of each of hundreds of switches, which takes longer than solving.
        switches = [self._switches[i].ast for i in chosen]
        context, array = self._solver.ctx.ref(), (z3.Ast * len(switches))(*switches)
        status = z3.Z3_solver_check_assumptions(context, self._solver.solver, len(switches), array)
        return bool(status == z3.Z3_L_FALSE)

    def core(self, chosen: Sequence[int]) -> list[int] | None:
        """A contradictory subset with nothing to spare, which leans to the earlier of `chosen`."""
        if not self.clash(chosen):
            return None
        low, high = 0, len(chosen)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if self.clash(chosen[:middle]) else (middle, high)
        kept = list(chosen[:high])
        if self.clash(kept):
            kept = self._needed(kept)
        for index in kept[::-1]:
            if index in kept and self.clash(rest := [i for i in kept if i != index]):
                kept = self._needed(rest)
        return kept

    def _needed(self, chosen: Sequence[int]) -> list[int]:
        needed = {self._position[switch.get_id()] for switch in self._solver.unsat_core()}
        return [index for index in chosen if index in needed]


def _smt(formula: Linear, names: dict[Unknown, str], texts: dict[Linear, str]) -> str:
    if (text := texts.get(formula)) is not None:
        return text
    if isinstance(formula, LinearInequality):
        terms = (f"(* {smt_number(w)} {names.setdefault(u, f'x{len(names)}')})" for u, w in formula.weights)
        text = f"({'<' if formula.strict else '<='} (+ {smt_number(formula.constant)} {' '.join(terms)}) 0.0)"
    else:
        head = "and true" if isinstance(formula, Both) else "or false"
        text = f"({head} {' '.join(_smt(part, names, texts) for part in formula.parts)})"
    texts[formula] = text
    return text


def proof_by_cases(formulas: Sequence[Linear]) -> CaseProof | None:
    """A proof that the formulas cannot all hold; None if they can, or if the steps run out."""
    return _Tableau(formulas).proof(both(*formulas))


@dataclass(frozen=True)
class _Branch:
    polyhedra: tuple[Polyhedron, ...]
    rows: tuple[tuple[LinearInequality, ...], ...]
    open: tuple[Either[LinearInequality], ...]
    known: frozenset[Linear]
    clash: Clash | None = None


_Closed = tuple[CaseProof, frozenset[Linear]]
"""A proof, and the formulas in force that it relies on."""


class _Tableau:
    """Split on a disjunction that the current point breaks, and skip splits that a proof does not use."""

    def __init__(self, formulas: Sequence[Linear]) -> None:
        self._steps = _MOST_STEPS
        self._learnt: list[_Closed] = []
        rows = list(dict.fromkeys(row for formula in formulas for row in leaves(formula)))
        # Unknowns that never meet in one inequality go in separate, smaller, linear programs.
        self._blocks: list[list[Unknown]] = []
        for row in rows:
            own = dict(row.weights)
            joined = [u for block in self._blocks if not own.keys().isdisjoint(block) for u in block]
            self._blocks = [block for block in self._blocks if own.keys().isdisjoint(block)]
            self._blocks.append(list(dict.fromkeys([*joined, *own])))
        self._rows = {row: self._integral(row) for row in rows}

    def _integral(self, row: LinearInequality) -> tuple[int, Vector, fmpq, int]:
        weights = dict(row.weights)
        block = next(i for i, unknowns in enumerate(self._blocks) if row.weights[0][0] in unknowns)
        scale = lcm(row.constant.denominator, *(weight.denominator for weight in weights.values()))
        vector = sparse([weights.get(unknown, 0) * scale for unknown in self._blocks[block]])
        return block, vector, fmpq(int(-row.constant * scale) * _INFINITESIMAL - row.strict), scale

    def proof(self, formula: Linear) -> CaseProof | None:
        polyhedra = tuple(Polyhedron(len(block)) for block in self._blocks)
        empty = _Branch(polyhedra, ((),) * len(polyhedra), (), frozenset())
        closed = self._close(self._assume(empty, formula))
        return None if closed is None else closed[0]

    def _assume(self, branch: _Branch, formula: Linear) -> _Branch:
        self._steps -= 1
        polyhedra, rows, pending = list(branch.polyhedra), list(branch.rows), list(branch.open)
        new = [part for part in conjuncts(formula) if part not in branch.known]
        clash = None
        for part in new:
            if isinstance(part, Either):
                pending.append(part)
            elif clash is None and isinstance(part, LinearInequality):
                block, vector, bound, _ = self._rows[part]
                polyhedra[block], rows[block] = polyhedra[block].copy(), (*rows[block], part)
                polyhedra[block].add(vector, bound)
                if (weights := polyhedra[block].conflict) is not None:
                    used = ((rows[block][i], weights[i]) for i in sorted(weights))
                    clash = Clash(tuple((row, weight * self._rows[row][3]) for row, weight in used))
        return _Branch(tuple(polyhedra), tuple(rows), tuple(pending), branch.known.union(new), clash)

    def _settled(self, branch: _Branch) -> _Closed | None:
        if branch.clash is not None:
            return branch.clash, frozenset(row for row, _ in branch.clash.weights)
        return next((closed for closed in self._learnt if closed[1] <= branch.known), None)

    def _close(self, branch: _Branch) -> _Closed | None:
        if (closed := self._settled(branch)) is not None:
            return closed
        if self._steps < 0 or (choice := self._choose(branch)) is None:
            return None
        split, children = choice
        proofs, relied = [], frozenset[Linear]([split])
        for child in children:
            if (closed := self._close(child)) is None or closed[1] <= branch.known:
                return closed
            proofs.append(closed[0])
            relied |= closed[1] & branch.known
        self._learnt.append((CaseSplit(split, tuple(proofs)), relied))
        return self._learnt[-1]

    def _choose(self, branch: _Branch) -> tuple[Either[LinearInequality], list[_Branch]] | None:
        """The broken disjunction with the fewest parts that do not close at once."""
        holds = partial(self._holds, [polyhedron.vertex() for polyhedron in branch.polyhedra])
        best, fewest = None, 0
        for split in reversed(branch.open):
            if not truth(split, holds) and not any(
                branch.known.issuperset(conjuncts(p)) for p in split.parts
            ):
                children = [self._assume(branch, part) for part in split.parts]
                alive = sum(self._settled(child) is None for child in children)
                if best is None or alive < fewest:
                    best, fewest = (split, children), alive
                if alive <= 1:
                    break
        return best

    def _holds(self, point: Sequence[Sequence[fmpq]], row: LinearInequality) -> bool:
        block, vector, bound, _ = self._rows[row]
        return bool(dot(vector, point[block]) <= bound)
