"""Judging a check without the store, which costs more than a toy's runs do."""

from theorycheck.checks.check import Context
from theorycheck.checks.sampling.scope import judged
from theorycheck.profiles import PROFILES
from theorycheck.runs.following.record import record


def answered(asker):
    answers = None
    try:
        while True:
            answers = [record(each.run, [each.measurement])[0] for each in asker.send(answers)]
    except StopIteration as finished:
        return finished.value


def judge(check, assumes=None, profile="quick"):
    return answered(judged(check, Context(PROFILES[profile], 0, decide=None, assumption=assumes)))
