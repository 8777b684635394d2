import os

import pytest
from dask.system import cpu_count
from distributed import Client, LocalCluster

import isolingua as il
from isolingua.compute.cluster import map_on_cluster

LOOPBACK = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}


def resources_of(workers):
    """For each worker: torch's threads, the threads of a kernel that it starts, and its GPUs."""

    def resources():
        import time

        import torch

        time.sleep(0.2)  # so that every worker gets a turn
        threads = torch.get_num_threads()
        gpus = os.environ.get("CUDA_VISIBLE_DEVICES")
        return os.getpid(), (threads, int(os.environ["OMP_NUM_THREADS"]), gpus)

    cluster = LocalCluster(n_workers=workers, threads_per_worker=1, **LOOPBACK)
    with cluster, Client(cluster) as client:
        found = dict(result for _, result in map_on_cluster(client, resources, [()] * 4))
    return sorted(found.values())


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    """Dask sets these in the process that starts its workers."""
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONHASHSEED"):
        monkeypatch.setenv(name, "1")
    monkeypatch.delenv("SLURM_CPUS_PER_TASK", raising=False)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2,5")


@pytest.mark.slow
def test_a_worker_that_is_alone_has_all_the_cores():
    assert resources_of(1) == [(cpu_count(), cpu_count(), "2,5")]


@pytest.mark.slow
def test_workers_on_one_machine_share_the_cores_and_take_a_gpu_each():
    half = max(cpu_count() // 2, 1)
    assert resources_of(2) == [(half, half, "2"), (half, half, "5")]


@pytest.mark.slow
def test_a_worker_keeps_to_the_cores_of_its_job(monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert resources_of(1) == [(1, 1, "2,5")]


def test_a_scheduler_of_the_wrong_type_is_refused():
    with pytest.raises(il.InputError, match="a Dask client or an address"):
        list(map_on_cluster(8786, print, [()]))
