"""Run calls on the workers of a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from isolingua.compute.worker import claim_cores_and_gpu
from isolingua.errors import InputError
from isolingua.extras import require_extra

if TYPE_CHECKING:
    from distributed import Client, Future

TIMEOUT = 15  # seconds to reach the scheduler
# Calls are submitted only a little ahead of the workers, so that results never pile up in memory.
PENDING_PER_THREAD = 2
MIN_PENDING = 8  # so that there is work for workers that have yet to join
Result = TypeVar("Result")


@contextmanager
def _connect(scheduler: "Client | str") -> Iterator["Client"]:
    """Yield the caller's client, or one for this address that is closed afterwards."""
    from distributed import Client

    if isinstance(scheduler, Client):
        yield scheduler
        return
    if not isinstance(scheduler, str):
        found = type(scheduler).__name__
        raise InputError(f"scheduler must be a Dask client or an address, not a {found}")
    try:
        client = Client(scheduler, timeout=TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
    try:
        yield client
    finally:
        client.close()


def _run_on_worker(function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
    """Run one call, with this worker's share of its machine."""
    claim_cores_and_gpu()
    return function(*arguments)


def map_on_cluster(
    scheduler: "Client | str", function: Callable[..., Result], calls: Iterable[tuple[Any, ...]]
) -> Iterator[tuple[int, Result]]:
    """Map a function over tuples of arguments, and yield each call's index and result as it ends.

    `scheduler` is a Dask client or an address. Dask repeats the calls of a worker that dies.
    """
    require_extra("cluster")
    from distributed import as_completed

    with _connect(scheduler) as client:
        waiting = enumerate(calls)
        pending = as_completed(loop=client.loop)
        indices: dict[Future, int] = {}

        def submit_more() -> None:
            wanted = max(PENDING_PER_THREAD * sum(client.nthreads().values()), MIN_PENDING)
            for index, arguments in islice(waiting, max(wanted - len(indices), 0)):
                # Bound here, so that Dask does not search the arguments for tasks of its own.
                future = client.submit(partial(_run_on_worker, function, arguments), pure=False)
                indices[future] = index
                pending.add(future)

        submit_more()
        for future in pending:
            yield indices.pop(future), future.result()
            submit_more()
