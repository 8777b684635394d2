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


class WorkerProcess(NamedTuple):
    """What a worker's process was started with. Workers sort in the order of `first_seen`."""

    first_seen: float
    pid: int
    slurm_job: str | None
    cores: frozenset[int]
    gpus: str | None
    threads: str | None


_described: dict[str, WorkerProcess] = {}  # by address, so that each neighbour is asked once


@cache
def describe_process() -> WorkerProcess:
    """Describe this process, as it was before `claim_cores_and_gpu` changed its environment."""
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return WorkerProcess(
        first_seen=time.time(),
        pid=os.getpid(),
        slurm_job=os.environ.get("SLURM_JOB_ID"),
        cores=frozenset(cores),
        gpus=os.environ.get("CUDA_VISIBLE_DEVICES"),
        threads=os.environ.get("OMP_NUM_THREADS"),
    )


def _list_local_workers() -> list[WorkerProcess]:
    """Ask the workers on this machine to describe themselves."""
    from distributed import get_client, get_worker
    from distributed.comm import get_address_host

    client = get_client()
    host = get_address_host(get_worker().address)
    addresses = [address for address in client.nthreads() if get_address_host(address) == host]
    new_addresses = [address for address in addresses if address not in _described]
    if new_addresses:
        _described.update(client.run(describe_process, workers=new_addresses, on_error="ignore"))
    answers = [_described[address] for address in addresses if address in _described]
    return sorted({describe_process(), *answers})


def _share_cores(workers: int) -> None:
    """Set the numerical libraries' threads to an equal share of the cores."""
    from dask.system import cpu_count
    from threadpoolctl import threadpool_limits

    cores = min(cpu_count(), int(os.environ.get("SLURM_CPUS_PER_TASK", sys.maxsize)))
    threads = max(cores // workers, 1)
    for name in THREAD_VARIABLES:  # for libraries and kernels that are yet to start
        os.environ[name] = str(threads)
    threadpool_limits(threads)
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(threads)


def _choose_gpu(rank: int) -> None:
    """Keep one of the visible GPUs, by this worker's rank among those that see them."""
    visible = describe_process().gpus
    if visible is None:
        import torch

        gpus = [str(number) for number in range(torch.cuda.device_count())]
    else:
        gpus = visible.split(",")
    # CUDA reads this once, so a worker's GPU is set only once.
    if len(gpus) > 1 and os.environ.get("CUDA_VISIBLE_DEVICES") == visible:
        os.environ["CUDA_VISIBLE_DEVICES"] = gpus[rank % len(gpus)]


def claim_cores_and_gpu() -> None:
    """Give this worker its share of the cores and GPUs. Call it inside a task.

    Dask's limit of one thread is lifted, but a limit that the user set is kept.
    """
    from distributed import get_worker

    process = describe_process()
    on_this_machine = _list_local_workers()
    neighbours = [other for other in on_this_machine if other.slurm_job == process.slurm_job]
    on_these_cores = [other for other in neighbours if other.cores == process.cores]
    on_these_gpus = [other for other in neighbours if other.gpus == process.gpus]
    limited_by_dask = get_worker().nanny is not None and process.threads == "1"
    if limited_by_dask:
        _share_cores(len(on_these_cores))
    if len(on_these_gpus) > 1:
        _choose_gpu(on_these_gpus.index(process))
