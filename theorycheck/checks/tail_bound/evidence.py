"""What a bound on a probability came to at each point."""

from collections.abc import Sequence

from theorycheck.account.account import Account, Section
from theorycheck.account.words import Sentence, say
from theorycheck.checks.check import Judgement
from theorycheck.checks.places import AtPlaces, Place, values
from theorycheck.solvers.decision import Outcome


class Worked(Place):
    outcome: Outcome
    certificate: Sequence[str]


class Tails(AtPlaces):
    shape = "tails"

    points: Sequence[Worked]

    def account(self, judgement: Judgement) -> Account:
        lines = []
        for each in self.points:
            lines.append(say(f"{each.title}: {each.outcome} (", values(each.parameters), ")"))
            lines += [Sentence([line], indent=2) for line in each.certificate]
        shown = min(self.points, key=lambda each: each.outcome != "refuted")
        return Account(sections=[self.setting(shown), Section("Points", lines)])
