"""What a cluster's worker does. It uses no store, so it needs no shared disk."""

import pickle
import threading
from dataclasses import dataclass
from functools import cache

from theorycheck.errors import InputError
from theorycheck.runs.machine.devices import Device, device_named, processor
from theorycheck.runs.machine.equipment import equipment_of
from theorycheck.runs.request import Crashed
from theorycheck.runs.store.entry import Origin
from theorycheck.runs.store.fingerprint import Code, code_fingerprint
from theorycheck.runs.store.libraries import release
from theorycheck.runs.store.reads.inputs import Reads
from theorycheck.runs.store.reads.ledger import ledger
from theorycheck.runs.workers.job import Job, Results, require_room
from theorycheck.runs.workers.parcel import unpacked
from theorycheck.runs.workers.shipping import receive_folder

# Libraries keep their precision and their count of threads in globals.
_ONE_RUN_AT_A_TIME = threading.Lock()

_fingerprint = cache(code_fingerprint)


@dataclass(frozen=True)
class Refusal:
    """Why this worker's runs would not be the ones that were asked for."""

    worker: str
    reason: str


def _other_code(code: Code) -> str:
    here = _fingerprint(*code.modules)
    if here.code.source != code.source:
        return "has other code for the trainer or for theorycheck"
    if edited := here.edited():
        return f"has other code in memory, since {edited.name} changed after it started"
    for name, version in code.libraries.items():
        found = here.code.libraries.get(name, "")
        if release(found) != release(version):
            return f"has {name} {found or 'missing'}, and this machine has {version}"
    return ""


def _other_gpu(job: Job) -> str:
    equipment = equipment_of(job.run.trainer)
    if equipment is None or not equipment.on_gpu or (found := gpu()).hardware == equipment.hardware:
        return ""
    return f"has {found.hardware} where another has {equipment.hardware}, and one experiment needs one kind"


def gpu() -> Device:
    return device_named("auto")


def train(code: Code, suite: bytes, trainer: bytes, rest: bytes) -> tuple[Results, Reads, Origin] | Refusal:
    """The job comes as bytes, since only the same code can be trusted to unpickle it."""
    from distributed import get_worker

    with _ONE_RUN_AT_A_TIME:
        if receive_folder(suite):
            _fingerprint.cache_clear()
            unpacked.cache_clear()
        if reason := _other_code(code):
            return Refusal(get_worker().address, reason)
        values, seed, wanted = pickle.loads(rest)
        with ledger.loading():
            job = Job(unpacked(trainer), values, seed, unpacked(wanted))
        if reason := _other_gpu(job):
            return Refusal(get_worker().address, reason)
        device = gpu() if job.on_gpu else Device("cpu", processor())
        software = {**_fingerprint(*code.modules).code.libraries, **dict(device.software)}
        origin = Origin(device.hardware, job.on_gpu, software)
        try:
            require_room(job.run)
        except InputError as error:
            return job.failed(Crashed.by(error)), Reads(), origin
        return *job.work(), origin
