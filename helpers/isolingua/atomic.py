"""Files that are written whole or not at all."""

import signal
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from isolingua.guard import admit, real_path


def _exit(number: int, frame: object) -> None:
    raise SystemExit(128 + number)  # as a shell reports a signal


@contextmanager
def unwinding_on_sigterm() -> Iterator[None]:
    """Let SIGTERM run `finally` clauses before it ends the program, unless it has a handler."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, _exit)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds.

    A link is followed. A failure to write is reported under the name of `path`.
    """
    target = real_path(path)
    scratch = target.with_name(f".{uuid.uuid4().hex}.part")
    with unwinding_on_sigterm():
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            yield scratch
            admit(scratch, target)
            scratch.replace(target)
        except OSError as error:
            if error.errno and str(error.filename or scratch) == str(scratch):
                raise OSError(error.errno, error.strerror, str(path)) from None
            raise
        finally:
            with suppress(OSError):  # it is gone, or could never be made
                scratch.unlink()
