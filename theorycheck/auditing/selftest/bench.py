"""Judging checks apart from their suite, by the audit's own rules and on fresh seeds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from theorycheck.auditing.judging import judge_all
from theorycheck.auditing.selftest.seeds import Stage, shifted
from theorycheck.auditing.solver import Solver
from theorycheck.auditing.suite.claim import Claim, Entry
from theorycheck.checks.check import Asking, Check, Context, Judgement
from theorycheck.checks.sampling.scope import judged
from theorycheck.profiles import Profile
from theorycheck.runs.machine.machine import Machine
from theorycheck.runs.workers.workers import Workers
from theorycheck.settings.assumption import Assumption


@dataclass(frozen=True, eq=False)
class Trial(Check):
    """Puts the question `ask` to `check`. `seed` is in place of the command's."""

    check: Check
    assumption: Assumption | None
    stage: Stage
    ask: Callable[..., Asking[Judgement]] = judged
    seed: int | None = None

    def formula(self) -> str:
        return self.check.formula()

    @property
    def trains(self) -> bool:
        return self.check.trains

    def judge(self, context: Context) -> Asking[Judgement]:
        seeded = context if self.seed is None else replace(context, seed=self.seed)
        return shifted(self.ask(self.check, seeded), self.stage)


@dataclass(frozen=True)
class Bench:
    profile: Profile
    seed: int
    machine: Machine
    workers: Workers

    def judge(self, trials: Sequence[Trial]) -> list[Judgement]:
        claims = {each.assumption: Claim("trial", "", assumes=each.assumption) for each in trials}
        entries = [
            Entry(str(number), claims[each.assumption], "statement", each)
            for number, each in enumerate(trials)
        ]
        context = Context(self.profile, self.seed, Solver(self.workers.store).decide, machine=self.machine)
        return list(judge_all(entries, context, self.workers).values())
