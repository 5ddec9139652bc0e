"""What a cluster's worker does. It is sent the suite's files and uses no store, so it shares no disk."""

import os
import pickle
import re
import tempfile
import threading
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from theorycheck.errors import InputError
from theorycheck.folders import Folder, enter, imported, mounted, unmount_all
from theorycheck.runs.machine.devices import Device, device_named, processor
from theorycheck.runs.machine.equipment import equipment_of
from theorycheck.runs.request import Crashed
from theorycheck.runs.store.entry import Origin
from theorycheck.runs.store.fingerprint import Code, code_fingerprint, trainer_fingerprint
from theorycheck.runs.store.reads.inputs import Reads
from theorycheck.runs.store.reads.ledger import ledger
from theorycheck.runs.workers.job import Job, Results, require_room
from theorycheck.runs.workers.parcel import unpacked

# Libraries keep their precision and their count of threads in globals.
_ONE_RUN_AT_A_TIME = threading.Lock()

_fingerprint = cache(code_fingerprint)
_received: dict[bytes, tempfile.TemporaryDirectory[str]] = {}


def pack_folder(jobs: Iterable[Job]) -> bytes:
    """Of the suite that was loaded last: what has been imported, and what the trainers may import later."""
    if not (folders := mounted()):
        return b""
    folder, trainers = folders[-1], {job.run.trainer for job in jobs}
    reached = {file for trainer in trainers for file in trainer_fingerprint(trainer).files}
    files = {file for file in reached if folder.holds(str(file))} | {*folder.loaded().values()}
    sources = {file.relative_to(folder.path).as_posix(): file.read_bytes() for file in sorted(files)}
    return pickle.dumps((folder.name, sources, imported()))


def _receive_folder(packed: bytes) -> None:
    """If it is another than the last, what was imported from that one is dropped."""
    if not packed or packed in _received:
        return
    name, sources, modules = pickle.loads(packed)
    home = tempfile.TemporaryDirectory(prefix="theorycheck-")
    for relative, content in sources.items():
        file = Path(home.name, relative)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        os.utime(file, (0, 0))  # Or it would be taken for an edit made since this process began.
    ledger.forget(unmount_all())
    with ledger.loading():
        enter((Folder(name, Path(home.name)),), modules)
    while _received:
        _received.popitem()[1].cleanup()
    _received[packed] = home
    _fingerprint.cache_clear()
    unpacked.cache_clear()


def _release(version: str) -> str:
    """2.13 of 2.13.0+cu130."""
    found = re.match(r"\d+\.\d+", version)
    return found[0] if found else version


def _other_code(code: Code) -> str:
    here = _fingerprint(*code.modules)
    if here.code.source != code.source:
        return "has other code for the trainer or for theorycheck"
    if edited := here.edited():
        return f"has other code in memory, since {edited.name} changed after it started"
    for name, version in code.libraries.items():
        found = here.code.libraries.get(name, "")
        if _release(found) != _release(version):
            return f"has {name} {found or 'missing'}, and this machine has {version}"
    return ""


def _other_gpu(job: Job) -> str:
    equipment = equipment_of(job.run.trainer)
    if equipment is None or not equipment.on_gpu or (found := gpu()).hardware == equipment.hardware:
        return ""
    return f"has {found.hardware} where another has {equipment.hardware}, and one experiment needs one kind"


def gpu() -> Device:
    return device_named("auto")


def train(code: Code, suite: bytes, trainer: bytes, rest: bytes) -> tuple[Results, Reads, Origin] | str:
    """The run, or why this worker's would not be the one that was asked for.

    The job comes as bytes, since only the same code can be trusted to unpickle it.
    """
    from distributed import get_worker

    with _ONE_RUN_AT_A_TIME:
        _receive_folder(suite)
        if reason := _other_code(code):
            return f"the worker at {get_worker().address} {reason}"
        values, seed, wanted = pickle.loads(rest)
        with ledger.loading():
            job = Job(unpacked(trainer), values, seed, unpacked(wanted))
        if reason := _other_gpu(job):
            return f"the worker at {get_worker().address} {reason}"
        device = gpu() if job.on_gpu else Device("cpu", processor())
        software = {**_fingerprint(*code.modules).code.libraries, **dict(device.software)}
        origin = Origin(device.hardware, job.on_gpu, software)
        try:
            require_room(job.run)
        except InputError as error:
            return job.failed(Crashed.by(error)), Reads(), origin
        return *job.work(), origin
