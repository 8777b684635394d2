"""What the benchmarks share: the corpus, a process for each contender, and the report."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ParamSpec, TypeVar

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# The system reports memory in bytes on macOS, and in kilobytes elsewhere.
RSS_UNIT = 2**20 if sys.platform == "darwin" else 2**10


@contextmanager
def empty_cache() -> Iterator[None]:
    usual_cache = os.environ.get("ISOLINGUA_CACHE", "")
    with TemporaryDirectory() as folder:
        os.environ["ISOLINGUA_CACHE"] = folder
        try:
            yield
        finally:
            os.environ["ISOLINGUA_CACHE"] = usual_cache


def timed(
    work: Callable[Parameters, Result], *arguments: Parameters.args, **options: Parameters.kwargs
) -> tuple[Result, float]:
    """The result of a call, and its seconds."""
    start = time.perf_counter()
    result = work(*arguments, **options)
    return result, time.perf_counter() - start


def _with_peak(work: Callable[..., Result], *arguments: object) -> tuple[Result, float]:
    result = work(*arguments)
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return result, usage.ru_maxrss / RSS_UNIT


def isolated(work: Callable[..., Result], *arguments: object) -> tuple[Result, float]:
    """The result of a call in a new process, and that process's peak memory in MB.

    A child's peak is never less than its parent's size, so the parent must stay small.
    """
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_with_peak, work, *arguments).result()


def whole_process(
    command: Sequence[str | Path], output: Path, runs: int = 1
) -> tuple[float, float]:
    """The seconds and peak MB of the quickest run of a command."""
    measurements = []
    for _ in range(runs):
        with output.open("wb") as file:
            start = time.perf_counter()
            process = subprocess.Popen(command, stdout=file, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            raise SystemExit(f"{command[0]} failed")
        measurements.append((seconds, usage.ru_maxrss / RSS_UNIT))
    return min(measurements)


def report(name: str, seconds: float, megabytes: float, note: str = "") -> None:
    print(f"{name:36} {seconds:9.1f} s {megabytes:7,.0f} MB  {note}", flush=True)
