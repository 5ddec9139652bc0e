"""Two workers against one, on the clock, through the store."""

import itertools
import statistics
import time

from theorycheck.runs.request import Measurement, Request
from theorycheck.runs.store.store import Store
from theorycheck.runs.workers.workers import Workers
from theorycheck_claims.label_noise_gd.settings import sec_5
from theorycheck_claims.label_noise_gd.symbols import test_error as error

SEEDS, STEPS, ROUNDS = 24, 2000, 5


def test_two_workers_against_one(tmp_path, note_ratio):
    requests = [Request(sec_5.run(seed), Measurement(error.at(STEPS), STEPS)) for seed in range(SEEDS)]
    stores = (Store.open(tmp_path / str(number)) for number in itertools.count())

    def timed(jobs):
        began = time.perf_counter()
        answers = Workers(next(stores), jobs).answer(requests)
        return time.perf_counter() - began, [each.value for each in answers]

    # This also starts the processes and loads the compiled kernel.
    assert timed(1)[1] == timed(2)[1]
    rounds = [(timed(1)[0], timed(2)[0]) for _ in range(ROUNDS)]
    one, two = map(statistics.median, zip(*rounds, strict=True))
    note_ratio(
        "one worker / two, 24 runs of Section 5", one, two, statistics.median(a / b for a, b in rounds), "s"
    )
