"""Real processes on one store."""

import signal
import subprocess
import sys
from pathlib import Path

from stores import cache, states, toy_audit

from theorycheck.digests import digest
from theorycheck.runs.store.store import Store
from theorycheck.runs.store.survey import Today, remove, survey

OPENING = """
import os, pathlib, resource, signal, sys
from theorycheck.digests import digest
from theorycheck.runs.store.store import Store
store = Store.open()
def key(number): return f"things/{digest(str(number // 2))}/{digest(str(number))}"
"""


def start(script):
    return subprocess.Popen([sys.executable, "-c", OPENING + script], stderr=subprocess.PIPE, text=True)


def stored(count):
    return [Store.open().get(f"things/{digest(str(each // 2))}/{digest(str(each))}") for each in range(count)]


def test_two_writers_and_a_prune_lose_nothing():
    script = (
        "for each in range(200):\n    store.put(key(each), each)\n    assert store.get(key(each)) == each"
    )
    writers, store = [start(script), start(script)], Store.open()
    while any(writer.poll() is None for writer in writers):
        remove(store, [item for item in survey(store, Today({})) if item.state == "damaged"])
    assert [(writer.communicate()[1], writer.returncode) for writer in writers] == [("", 0)] * 2
    assert stored(200) == list(range(200))


def test_a_kill_in_the_middle_of_a_write_leaves_only_a_temporary_file(capsys, caplog):
    writer = start(
        "store.put(key(0), 0)\n"
        "pathlib.Path.replace = lambda *_: os.kill(os.getpid(), signal.SIGKILL)\n"
        "store.put(key(1), 1)"
    )
    writer.communicate()
    assert (writer.returncode, stored(2), caplog.text) == (-signal.SIGKILL, [0, None], "")
    assert states(cache(capsys, "info")) == {"unknown": 1, "temporary": 1}


def test_a_write_that_the_system_cuts_short_leaves_nothing(capsys):
    writer = start(
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
        "store.put(key(0), os.urandom(5000).hex())\n"
        "store.put(key(1), 1)"
    )
    assert "results are not kept: File too large" in writer.communicate()[1]
    assert (writer.returncode, stored(2)) == (0, [None, 1])
    assert states(cache(capsys, "info")) == {"unknown": 1}


def test_a_killed_audit_resumes_to_the_same_report(tmp_path):
    killed = start(
        f"sys.path.insert(0, {str(Path(__file__).parents[2])!r})\n"
        "from stores import toy_audit\n"
        "toy_audit(progress=lambda done, total: done == 5 and os.kill(os.getpid(), signal.SIGKILL))"
    )
    assert (killed.communicate()[1], killed.returncode) == ("", -signal.SIGKILL)
    resumed, fresh = [], []
    report = toy_audit(progress=lambda done, total: resumed.append(total))
    assert report == toy_audit(store=tmp_path / "fresh", progress=lambda done, total: fresh.append(total))
    assert (report.claims[0].verdict, max(resumed)) == ("pass", max(fresh) - 5)
