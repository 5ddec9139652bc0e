import os
from dataclasses import dataclass, replace

from images import dataset
from toys import Toy, setting, x

from theorycheck.runs.machine.equipment import Equipment
from theorycheck.runs.request import Measurement, Request
from theorycheck.runs.store.store import Store
from theorycheck.runs.workers.workers import Workers


@dataclass(frozen=True)
class Equipped(Toy):
    equipment: Equipment | None = None


def test_runs_on_a_gpu_take_turns_in_this_process_seed_by_seed():
    seen = []

    def observe(seed, **_):
        seen.append(seed)
        return {"x": os.getpid()}

    trainer = Equipped(observe, equipment=Equipment(dataset(), "a GPU", "cuda"))
    runs = [replace(setting(observe, size), trainer=trainer).run(seed) for size in (4, 8) for seed in (0, 1)]
    answers = Workers(Store.open(), jobs=2).answer([Request(run, Measurement(x.at(0), 0)) for run in runs])
    assert [each.value for each in answers] == [os.getpid()] * 4
    assert seen == [0, 0, 1, 1]
