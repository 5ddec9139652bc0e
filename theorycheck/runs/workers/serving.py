"""A worker's loop. It is sent tasks on its standard input, and answers on what was its standard output."""

import faulthandler
import logging
import os
import pickle
import signal
import sys
import threading
import time
from io import BufferedReader, BufferedWriter
from typing import Any

import cloudpickle

import theorycheck.streams as streams
from theorycheck.runs.request import Crashed
from theorycheck.runs.store.reads.ledger import ledger
from theorycheck.runs.workers.process import REPLY, Outcome, kill_descendants
from theorycheck.runs.workers.situation import Situation


def _leave_with(parent: int) -> None:
    """A command that is killed outright cannot end its workers."""
    while os.getppid() == parent:
        time.sleep(0.5)
    kill_descendants(os.getpid())
    os._exit(1)


def _take_channels() -> tuple[BufferedReader, BufferedWriter]:
    """No trainer can then read a task, or print into a reply."""
    tasks, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    streams.divert_output()

    def let_go() -> None:
        """While a trainer's fork held them, the worker's death would go unnoticed."""
        for channel in (tasks, replies):
            os.dup2(nothing, channel.fileno(), inheritable=False)

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=let_go)
    return tasks, replies


def _outcome(situation: Situation | None, earlier: Situation | None, packed: bytes) -> tuple[Outcome, Any]:
    try:
        if situation and not situation.enter(earlier):
            return "outdated", None
        with ledger.loading():
            task = pickle.loads(packed)
    except (Exception, SystemExit):
        return "unsendable", None
    try:
        return "done", task()
    except Exception as error:
        return "raised", error
    except BaseException as error:  # Ctrl-C is not heard here, so the task raised this itself.
        return "done", Crashed.by(error)


def serve(parent: int) -> None:
    # Ctrl-C reaches the whole process group, and the command then ends its workers. A signal that is
    # ignored or blocked would stay so in a trainer's subprocesses.
    signal.signal(signal.SIGINT, lambda *_: None)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    tasks, replies = _take_channels()
    faulthandler.enable(replies, all_threads=False)
    logging.basicConfig(format="warning: %(message)s")
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()
    entered: Situation | None = None
    while tasks.peek(1):
        situation, packed = pickle.load(tasks)
        sys.stdout = sys.stderr = streams.lent_error()
        outcome = _outcome(situation, entered, packed)
        entered = situation or entered
        streams.flush()
        replies.write(REPLY + pickle.dumps(cloudpickle.dumps(outcome)))
        replies.flush()
