"""What an audit would run, and about how long it would take. Nothing that is timed here is stored."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import product

from theorycheck.auditing.audit import context_for, needed_for
from theorycheck.auditing.judging import guarded, is_skipped
from theorycheck.auditing.options import Options, at_work
from theorycheck.auditing.rounds import answered
from theorycheck.auditing.solver import Solver
from theorycheck.auditing.suite.claim import Entry
from theorycheck.auditing.suite.suite import Suite
from theorycheck.checks.check import Context, rewritten
from theorycheck.report.forecast import ClaimForecast, Forecast
from theorycheck.runs.request import Crashed, Measured, Request, Run
from theorycheck.runs.workers.job import Job
from theorycheck.runs.workers.pilot import Duration, Pilot, estimate, pilot
from theorycheck.runs.workers.workers import Workers
from theorycheck.solvers.decision import Decision
from theorycheck.terms.formula import Relation

_PROBLEMS_TIMED = 12

_Problem = tuple[Relation, tuple[tuple[str, Relation], ...]]


@dataclass
class _Rehearsal:
    """Answers for every seed with the start of one run, so that checks go on to their later rounds."""

    workers: Workers
    estimates: list[tuple[Job, Duration]] = field(default_factory=list)
    lacking: set[Request] = field(default_factory=set)
    stored: set[Run] = field(default_factory=set)

    def answer(self, requests: Sequence[Request]) -> list[Measured | Crashed]:
        answers, jobs = self.workers.look_up(requests)
        self.stored |= {request.run for request in answers}
        alike: dict[object, list[Job]] = {}
        for job in jobs:
            alike.setdefault((job.trainer, job.values, job.wanted), []).append(job)
        groups = list(alike.values())
        flights = [partial(pilot, group[0], len(group)) for group in groups]
        with closing(self.workers.perform([group[0] for group in groups], flights)) as done:
            for index, found in done:
                group = groups[index]
                flight = Pilot(group[0].failed(found), 0.0) if isinstance(found, Crashed) else found
                self.estimates += product(group, [estimate(group[0], flight)])
                for job in group:
                    asked = [Request(job.run, each) for each in job.measurements]
                    answers.update(zip(asked, flight.results, strict=True))
                    self.lacking.update(asked)
        return [answers[request] for request in requests]


def _noted(asked: set[Request], request: Request) -> Request:
    asked.add(request)
    return request


def _only_stored(
    solver: Solver, lacking: dict[_Problem, None], goal: Relation, given: Mapping[str, Relation]
) -> Decision:
    if decision := solver.stored(goal, given):
        return decision
    lacking[goal, tuple(given.items())] = None
    return Decision("undecided", "It was not tried.")


def _solver_seconds(problems: Sequence[_Problem]) -> float:
    """From a few, spread evenly over the paper."""
    if not problems:
        return 0.0
    from theorycheck.solvers.decide import decide

    sample = problems[:: -(-len(problems) // _PROBLEMS_TIMED)]
    began = time.perf_counter()
    for goal, given in sample:
        with suppress(Exception):  # The audit will report it as that check's error.
            decide(goal, dict(given))
    return (time.perf_counter() - began) / len(sample) * len(problems)


def _rehearse(entries: Sequence[Entry], context: Context, workers: Workers) -> Forecast:
    solver, rehearsal, vet = Solver(workers.store), _Rehearsal(workers), cache(workers.require_runnable)
    asked: dict[str, set[Request]] = {entry.claim.id: set() for entry in entries}
    problems: dict[str, dict[_Problem, None]] = {name: {} for name in asked}
    askers = []
    for entry in entries:
        own = replace(context, decide=partial(_only_stored, solver, problems[entry.claim.id]))
        asker = guarded(entry.check, entry.claim.assumes, own, vet)
        askers.append(rewritten(asker, partial(_noted, asked[entry.claim.id])))
    began = time.process_time()
    judgements = answered(askers, rehearsal.answer)
    judging = time.process_time() - began
    jobs = [(job, each.seconds) for job, each in rehearsal.estimates]
    distinct = list({problem: None for found in problems.values() for problem in found})
    work = _solver_seconds(distinct) + sum(seconds for job, seconds in jobs if not job.on_gpu)
    longest = max((seconds for _, seconds in jobs), default=0.0)
    in_turn = sum(seconds for job, seconds in jobs if job.on_gpu)
    checks = Counter(entry.claim.id for entry in entries)
    skipped = Counter(
        entry.claim.id
        for entry, judgement in zip(entries, judgements, strict=True)
        if is_skipped(entry.check, context) or judgement.verdict == "skipped"
    )
    return Forecast(
        profile=context.profile.name,
        seed=context.seed,
        jobs=workers.processes,
        runs=len(jobs),
        open_ended_runs=sum(each.guessed for _, each in rehearsal.estimates),
        stored_runs=len(rehearsal.stored - {job.run for job, _ in jobs}),
        solver_problems=len(distinct),
        cpu_seconds=judging + work,
        seconds=max((judging + work) / workers.processes, judging, longest) + in_turn,
        claims=[
            ClaimForecast(
                id=name,
                checks=checks[name],
                skipped=skipped[name],
                runs=len({request.run for request in asked[name] & rehearsal.lacking}),
                solver_problems=len(problems[name]),
            )
            for name in asked
        ],
    )


def forecast(suite: Suite, ids: Sequence[str] = (), options: Options | None = None) -> Forecast:
    """Of `audit` with the same arguments, on this machine even if `options` names a scheduler."""
    here = replace(options or Options(), scheduler=None)
    entries = needed_for(suite, suite.claims_matching(ids), proofs=here.proofs)
    with at_work(here) as (workers, machine):
        context = context_for(suite, here, workers, replace(machine, checkpoints=None))
        return _rehearse(entries, context, workers)
