"""Work is counted in steps, never seconds, so that the same problem always gets the same answer."""

from dataclasses import dataclass


class OutOfSteps(Exception):
    """A budget is spent."""


@dataclass
class Budget:
    """Steps left. One step is about the work of evaluating one monomial."""

    steps: int
    parent: "Budget | None" = None

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.parent is not None:
            self.parent.spend(steps)
        if self.steps < 0:
            raise OutOfSteps

    def share(self, steps: int) -> "Budget":
        """A smaller budget for one attempt, whose spending also counts against this one."""
        return Budget(steps, self)
