"""Let a Dask worker use the cores and the GPU that it was given.

Dask starts a worker with its numerical libraries held to one thread, and shows it every GPU of
its machine. Our tasks are few and large, so each worker takes an equal share of both instead.
"""

import os
import sys
import time
from functools import cache
from typing import NamedTuple

THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


class Process(NamedTuple):
    """A worker's process, and what it was started with."""

    first_seen: float
    number: int
    job: str | None
    cores: frozenset[int]
    gpus: str | None
    threads: str | None


_known: dict[str, Process] = {}  # by address, so that each neighbour is asked once


@cache
def this_process() -> Process:
    """As it was before `take_share` changed anything."""
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return Process(
        first_seen=time.time(),
        number=os.getpid(),
        job=os.environ.get("SLURM_JOB_ID"),
        cores=frozenset(cores),
        gpus=os.environ.get("CUDA_VISIBLE_DEVICES"),
        threads=os.environ.get("OMP_NUM_THREADS"),
    )


def _processes_on_this_machine() -> list[Process]:
    from distributed import get_client, get_worker
    from distributed.comm import get_address_host

    client = get_client()
    host = get_address_host(get_worker().address)
    addresses = [address for address in client.nthreads() if get_address_host(address) == host]
    strangers = [address for address in addresses if address not in _known]
    if strangers:
        _known.update(client.run(this_process, workers=strangers, on_error="ignore"))
    answers = [_known[address] for address in addresses if address in _known]
    return sorted({this_process(), *answers})


def _use_cores(sharers: int) -> None:
    from dask.system import cpu_count
    from threadpoolctl import threadpool_limits

    cores = min(cpu_count(), int(os.environ.get("SLURM_CPUS_PER_TASK", sys.maxsize)))
    threads = max(cores // sharers, 1)
    for name in THREAD_VARIABLES:  # for libraries and kernels that are yet to start
        os.environ[name] = str(threads)
    threadpool_limits(threads)
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(threads)


def _use_gpu(place: int) -> None:
    visible = this_process().gpus
    if visible is None:
        import torch

        gpus = [str(number) for number in range(torch.cuda.device_count())]
    else:
        gpus = visible.split(",")
    # CUDA reads this once, so a worker keeps the GPU that it has first.
    if len(gpus) > 1 and os.environ.get("CUDA_VISIBLE_DEVICES") == visible:
        os.environ["CUDA_VISIBLE_DEVICES"] = gpus[place % len(gpus)]


def take_share() -> None:
    """Call it in a task. A limit on threads that is the user's, and not Dask's, stands."""
    from distributed import get_worker

    process = this_process()
    neighbours = [other for other in _processes_on_this_machine() if other.job == process.job]
    on_these_cores = [other for other in neighbours if other.cores == process.cores]
    on_these_gpus = [other for other in neighbours if other.gpus == process.gpus]
    held_by_dask = get_worker().nanny is not None and process.threads == "1"
    if held_by_dask:
        _use_cores(len(on_these_cores))
    if len(on_these_gpus) > 1:
        _use_gpu(on_these_gpus.index(process))
