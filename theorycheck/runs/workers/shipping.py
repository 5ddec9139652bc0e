"""Sending the Python files of a suite's folder to a cluster, whose workers cannot read it."""

import os
import pickle
import tempfile
from collections.abc import Iterable
from pathlib import Path

from theorycheck.folders import Folder, enter, imported, mounted, unmount_all
from theorycheck.runs.store.fingerprint import trainer_fingerprint
from theorycheck.runs.store.reads.ledger import ledger

_received: dict[bytes, tempfile.TemporaryDirectory[str]] = {}


def pack_folder(trainers: Iterable[object]) -> bytes:
    """Of the suite that was loaded last: what has been imported, and what the trainers may import later."""
    if not (folders := mounted()):
        return b""
    folder = folders[-1]
    reached = {file for trainer in set(trainers) for file in trainer_fingerprint(trainer).files}
    files = {file for file in reached if folder.holds(str(file))} | {file for _, file in folder.loaded()}
    sources = {file.relative_to(folder.path).as_posix(): file.read_bytes() for file in sorted(files)}
    return pickle.dumps((folder.name, sources, imported()))


def receive_folder(packed: bytes) -> bool:
    """Whether it is another than the last, so that what was imported from that one is out of date."""
    if not packed or packed in _received:
        return False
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
    return True
