"""Ctrl-C while solving, which must end the command and never pass for "undecided".

Every z3 solver is made with `ctrl_c=False`, or it would take the signal and answer "unknown". That leaves
Python's `KeyboardInterrupt`, which z3's destructors drop and ctypes turns into another error.
"""

import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

_listening: list[socket.socket] = []


def interrupted() -> bool:
    """Any thread can ask, even while the main one is inside z3 and runs no handler."""
    for reader in _listening[:]:
        with suppress(OSError):
            return signal.SIGINT in reader.recv(4096, socket.MSG_PEEK)
    return False


@contextmanager
def interruptible() -> Iterator[None]:
    """If Ctrl-C is pressed in the block, it ends in `KeyboardInterrupt`, whatever became of the first one."""
    handled = signal.getsignal(signal.SIGINT) not in (signal.SIG_IGN, signal.SIG_DFL, None)
    if _listening or not handled or threading.current_thread() is not threading.main_thread():
        yield
        return
    with ExitStack() as stack:
        reader, writer = map(stack.enter_context, socket.socketpair())
        reader.setblocking(False)
        writer.setblocking(False)
        stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(writer.fileno()))
        stack.callback(_listening.clear)
        _listening.append(reader)
        try:
            yield
        finally:
            if interrupted():
                raise KeyboardInterrupt from None
