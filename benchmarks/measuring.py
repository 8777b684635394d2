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
from typing import Any

RSS_UNIT = 2**20 if sys.platform == "darwin" else 2**10


def book_pair(language: str = "de") -> Any:
    from isolingua.chapters.pair import LanguagePair
    from isolingua.chapters.settings import resolve

    return LanguagePair(resolve({"profile": "book", "target_language": language}))


@contextmanager
def empty_cache() -> Iterator[None]:
    with TemporaryDirectory() as folder:
        before = os.environ.get("ISOLINGUA_CACHE", "")
        os.environ["ISOLINGUA_CACHE"] = folder
        try:
            yield
        finally:
            os.environ["ISOLINGUA_CACHE"] = before


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - start


def _with_peak(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    return work(*arguments), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / RSS_UNIT


def isolated(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """The result of a call in a new process, and that process's peak memory in MB.

    A child's peak is never less than its parent's size, so the parent must stay small.
    """
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_with_peak, work, *arguments).result()


def whole_process(command: Sequence[Any], output: Path, runs: int = 1) -> tuple[float, float]:
    """The seconds and peak MB of the quickest run of a command."""
    found = []
    for _ in range(runs):
        with output.open("wb") as file:
            start = time.perf_counter()
            process = subprocess.Popen(command, stdout=file, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{command[0]} failed")
        found.append((time.perf_counter() - start, usage.ru_maxrss / RSS_UNIT))
    return min(found)


def report(name: str, seconds: float, megabytes: float, note: str = "") -> None:
    print(f"{name:36} {seconds:9.1f} s {megabytes:7,.0f} MB  {note}", flush=True)
