"""The order in which a run starts its chapters, how many go at once, and the time that is left."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from isolingua.chapters.yaml_text import read_yaml
from isolingua.checked import Checked
from isolingua.compute.models import pick_device
from isolingua.datasets.resources import project_root
from isolingua.runner.lanes import usable_cores

MAX_LANES = 4  # more would wait for the chapters that fill the cache
LANE_BYTES = 4 * 2**30  # room for the largest chapter of the sample
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class Timing(Checked):
    """A chapter's seconds on one core, and the chapters whose cached work it uses."""

    seconds: float
    after: list[str] = []


def sample_timings() -> dict[str, Timing]:
    """Read the timings of the chapters under the `sample` profile, in the order to start them."""
    path = project_root() / "notebooks" / "profiles" / "timings" / "sample.yml"
    return {name: Timing(**values) for name, values in read_yaml(path).items()}


def _free_memory() -> int:
    """Return the bytes of memory that are available, within a container's limit."""
    limits = [psutil.virtual_memory().available]
    for name in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no such file, or "max"
            limits.append(int(Path(name).read_text(encoding="ascii")))
    return min(limits)


def count_lanes(chapters: int) -> int:
    """Return how many chapters of the sample to run at once. A GPU takes one at a time."""
    lanes = min(chapters, MAX_LANES, usable_cores(), _free_memory() // LANE_BYTES)
    return lanes if lanes > 1 and pick_device("auto") == "cpu" else 1


class Schedule:
    """The state of a run's chapters.

    Args:
        names: The chapters. In one lane, they run in this order.
        timings: Those of all these chapters, or of none.
        lanes: The most chapters that may run at once.

    Attributes:
        running: When each of the running chapters started.
        finished: The seconds that each of the finished ones took.
    """

    def __init__(self, names: Sequence[str], timings: dict[str, Timing], lanes: int) -> None:
        self.timings = timings
        self.lanes = lanes
        self.waiting = [name for name in timings if name in names] if lanes > 1 else list(names)
        self.running: dict[str, float] = {}
        self.finished: dict[str, float] = {}

    def _is_ready(self, name: str) -> bool:
        unfinished = {*self.waiting, *self.running}
        return self.lanes == 1 or unfinished.isdisjoint(self.timings[name].after)

    def start(self) -> list[str]:
        """Fill the free lanes, and return the chapters that are to start in them."""
        free_lanes = self.lanes - len(self.running)
        names = list(filter(self._is_ready, self.waiting))[:free_lanes]
        for name in names:
            self.waiting.remove(name)
            self.running[name] = time.monotonic()
        return names

    def finish(self, name: str) -> float:
        """Free a chapter's lane, and return the seconds that it took."""
        self.finished[name] = time.monotonic() - self.running.pop(name)
        return self.finished[name]

    def _seconds_left(self) -> float:
        """Scale the timings of the unfinished chapters by the pace of the finished ones."""
        expected = sum(self.timings[name].seconds for name in self.finished)
        pace = sum(self.finished.values()) / expected if expected else 1
        left = [pace * self.timings[name].seconds for name in self.waiting]
        for name, start in self.running.items():
            elapsed = time.monotonic() - start
            left.append(max(pace * self.timings[name].seconds - elapsed, 0))
        return max(sum(left) / self.lanes, *left)

    def describe(self) -> str:
        """Say which chapters are running, how many are done, and about how long is left."""
        total = len(self.waiting) + len(self.running) + len(self.finished)
        facts = [f"{len(self.finished)} of {total} done"] if total > 1 else []
        if self.timings:
            minutes = max(math.ceil(self._seconds_left() / 60), 1)
            facts.append(f"about {minutes} min left")
        names = ", ".join(self.running)
        return f"{names} ... {', '.join(facts)}".rstrip()
