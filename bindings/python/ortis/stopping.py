"""Lets a signal end a command at once, even while the library or a compiler is at work."""

import contextlib
import os
import signal
import threading
from collections.abc import Iterator

from .files import discard_drafts

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
GRACE_SECONDS = 0.25


class Stopped(BaseException):
    """As an exception, a signal clears half-written files away."""

    def __init__(self, number: int) -> None:
        self.status = 128 + number


def _raise(number: int, frame: object) -> None:
    raise Stopped(number)


def _end_children() -> None:
    import psutil

    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            child.terminate()


def _watch(signals: int, ended: threading.Event) -> None:
    """Python raises only between two of its own instructions, and a call into the library may be long."""
    with open(signals, "rb", buffering=0) as stream:
        number = next((byte[0] for byte in iter(lambda: stream.read(1), b"") if byte[0] in SIGNALS), 0)
        if not number or ended.wait(GRACE_SECONDS):
            return
        _end_children()  # if the library waits for a compiler, it now tidies up and returns
        if not ended.wait(GRACE_SECONDS):
            discard_drafts()
            os._exit(128 + number)


@contextlib.contextmanager
def stoppable() -> Iterator[None]:
    """A signal raises `Stopped` in the block or, if that cannot happen soon, ends the process."""
    readable, writable = os.pipe()
    os.set_blocking(writable, False)
    ended = threading.Event()
    threading.Thread(target=_watch, args=(readable, ended), daemon=True).start()
    with contextlib.ExitStack() as undo:
        undo.callback(ended.set)
        undo.callback(os.close, writable)
        undo.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(writable))
        for number in SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                undo.callback(signal.signal, number, signal.signal(number, _raise))
        yield
