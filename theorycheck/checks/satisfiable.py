"""An assumption that nothing satisfies would make every theorem under it true."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from theorycheck.account.account import Account, Section, Table
from theorycheck.account.words import assignments, counted
from theorycheck.checks.check import Asking, Context, Evidence, Judgement, sentence
from theorycheck.checks.phrased import Phrased
from theorycheck.checks.places import Place, values
from theorycheck.checks.step.evidence import Solved
from theorycheck.settings.setting import Family
from theorycheck.solvers.feasible.solve import NoPoint
from theorycheck.terms.printing.phrase import Phrase, joined, where


class Points(Evidence):
    shape = "points"

    points: Sequence[Place]

    def account(self, judgement: Judgement) -> Account:
        rows = [(str(each.depth), values(each.parameters)) for each in self.points]
        found = f"We found {counted(len(rows), 'point')} at which all of it holds." * bool(rows)
        return Account(decisive=found, sections=[Section("Points", [Table(["depth", "point"], rows)])])


@dataclass(frozen=True, eq=False)
class Satisfiable(Phrased):
    """Has the assumption of the family `on` a point at every depth of the profile?"""

    trains = False

    _: KW_ONLY
    on: Family

    def phrase(self) -> Phrase:
        relations = [item.relation for item in self.on.inside.on_parameters if item.applies(self.on.point)]
        return ["there is a point with ", *joined("; ", ([each] for each in relations)), *where(*relations)]

    def judge(self, context: Context) -> Asking[Judgement]:
        yield []
        family = self.on.with_constants(context.constants)
        try:
            points = {depth: family.at(depth) for depth in context.profile.depths}
        except NoPoint as none:
            return self._without_a_point(family, none, context)
        if not all(family.inside.has_depth(setting.point, depth) for depth, setting in points.items()):
            raise AssertionError("the solver's point does not have the depth that it was asked for")
        first = assignments(next(iter(points.values())).written())
        measured = f"points at depths {', '.join(map(str, points))}"
        return Judgement(
            "pass",
            sentence(f"there are {measured}, checked in exact arithmetic", f"the first is {first}"),
            basis="proof",
            measured=measured,
            evidence=Points(
                points=[Place(parameters=x.written(), depth=depth) for depth, x in points.items()]
            ),
        )

    def _without_a_point(self, family: Family, none: NoPoint, context: Context) -> Judgement:
        """Our conventions may be the obstacle, so only a conflict among the paper's items is a failure."""
        items = {
            item.id: item.as_order() for item in family.inside.on_parameters if item.applies(family.point)
        }
        decision = context.decide(next(iter(items.values())), items)
        if decision.outcome == "contradictory":
            evidence = Solved(hypotheses=decision.hypotheses, certificate=decision.certificate)
            return Judgement(
                "fail", decision.summary, basis="proof", measured="contradictory", evidence=evidence
            )
        return Judgement(
            "inconclusive",
            f"No point was found under our conventions. {none}",
            measured="no point found",
            settled_by="a point that meets every item, or a proof that there is none",
        )
