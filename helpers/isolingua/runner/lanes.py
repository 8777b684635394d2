"""Execute notebooks side by side, each from a thread, and stop them all when the caller leaves."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

from joblib import cpu_count

from isolingua.atomic import unwinding_on_sigterm
from isolingua.compute.worker import THREAD_VARIABLES


def usable_cores() -> int:
    """Count the cores that this process may use, within `OMP_NUM_THREADS` if that is set."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return min(cpu_count(), max(int(limit), 1)) if limit.isdecimal() else cpu_count()


def thread_limits(lanes: int) -> dict[str, str]:
    """Return the environment variables that give each of several kernels its share of the cores."""
    if lanes <= 1:
        return {}
    return dict.fromkeys(THREAD_VARIABLES, str(max(usable_cores() // lanes, 1)))


@contextmanager
def side_by_side(lanes: int) -> Iterator[tuple[ThreadPoolExecutor, Event]]:
    """Yield threads, and the `stop` to give to `execute`. No kernel outlives the block."""
    pool = ThreadPoolExecutor(lanes)
    stop = Event()
    with unwinding_on_sigterm():
        try:
            yield pool, stop
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
