"""One worker process, as the command sees it.

An executor's whole pool breaks when one process dies, and cannot say which task killed it. Here each process
has pipes of its own and one task at a time.
"""

import os
import pickle
import re
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any, Literal

import psutil

from theorycheck.runs.store.reads import variables
from theorycheck.runs.store.reads.askers import side_of
from theorycheck.runs.workers.situation import Situation
from theorycheck.source_line import SourceLine

Outcome = Literal["done", "raised", "unsendable", "outdated", "died", "killed"]
"""`killed` is from outside, as when memory runs out."""

REPLY = b"\0theorycheck\n"
"""It comes before each reply. Anything else is from Python's start, or is the last words of a crash."""

_START = (
    "import sys; parent, *sys.path[:] = sys.argv[1:]; "
    "from theorycheck.runs.workers.serving import serve; serve(int(parent))"
)
_FRAME = re.compile(r'File "(.+)", line (\d+)')
_SECONDS_TO_LEAVE = 3


def kill_descendants(pid: int) -> None:
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()


def _cause(status: int, last_words: str) -> tuple[Outcome, str]:
    if status >= 0:
        return "died", f"ended its process with exit status {status}, as `os._exit` or C's `exit` does"
    name = next((each.name for each in signal.Signals if each == -status), f"signal {-status}")
    if name == "SIGKILL":
        return "killed", "was killed by SIGKILL, perhaps for lack of memory"
    own = (
        SourceLine(file, int(line)) for file, line in _FRAME.findall(last_words) if side_of(file) == "user"
    )
    where = next((f" in {line}" for line in own), "")
    return "died", f"died of {name} ({str(signal.strsignal(-status)).lower()}){where}"


class Process:
    def __init__(self, situation: Situation) -> None:
        self.used = False
        self._situation: Situation | None = None
        # With -P, a random.py in the working folder is not taken for the library.
        self._popen = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, str(os.getpid()), *situation.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=situation.environment | variables.ONE_THREAD,
        )
        assert self._popen.stdin and self._popen.stdout
        self._tasks, self._replies = self._popen.stdin, self._popen.stdout

    def do(self, situation: Situation, packed: bytes) -> tuple[Outcome, Any]:
        """A death comes with its cause in words."""
        news, said = None if situation == self._situation else situation, []
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            self._tasks.write(pickle.dumps((news, packed)))
            self._tasks.flush()
            for line in self._replies:
                if line.endswith(REPLY):
                    reply: tuple[Outcome, Any] = pickle.loads(pickle.load(self._replies))
                    # The suite may be half loaded after that, so it is entered again.
                    self._situation, self.used = None if reply[0] == "unsendable" else situation, True
                    return reply
                said.append(line)
        return _cause(self.wait(), b"".join(said).decode(errors="replace"))

    def kill(self) -> None:
        if self._popen.poll() is None:
            kill_descendants(self._popen.pid)
            self._popen.kill()

    def dismiss(self) -> None:
        """It then ends as a script does, so that the files that a trainer left open are written."""
        with suppress(OSError):
            self._tasks.close()

    def wait(self) -> int:
        self.dismiss()
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(_SECONDS_TO_LEAVE)
        self.kill()
        return self._popen.wait()

    def close(self) -> None:
        self.wait()
        self._replies.close()
