"""Run calls on the workers of a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from isolingua.compute.worker import take_share
from isolingua.errors import InputError

if TYPE_CHECKING:
    from distributed import Client, Future

TIMEOUT = 15  # seconds to reach the scheduler
FEWEST_PENDING = 8
Result = TypeVar("Result")


@contextmanager
def _connected(scheduler: "Client | str") -> Iterator["Client"]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: install isolingua's `cluster` extra") from None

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


def _on_worker(function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
    take_share()
    return function(*arguments)


def completed(
    scheduler: "Client | str", function: Callable[..., Result], calls: Iterable[tuple[Any, ...]]
) -> Iterator[tuple[int, Result]]:
    """Each call's number and result, as it ends. `scheduler` is a client or an address.

    Only a few calls a worker are pending at once, so that results never pile up in memory.
    Dask repeats the calls of a worker that dies.
    """
    with _connected(scheduler) as client:
        from distributed import as_completed

        waiting = enumerate(calls)
        pending = as_completed(loop=client.loop)
        numbers: dict[Future, int] = {}

        def top_up() -> None:
            wanted = max(2 * sum(client.nthreads().values()), FEWEST_PENDING)
            for number, arguments in islice(waiting, max(wanted - len(numbers), 0)):
                # Bound here, so that Dask does not search the arguments for tasks of its own.
                future = client.submit(partial(_on_worker, function, arguments), pure=False)
                numbers[future] = number
                pending.add(future)

        top_up()
        for future in pending:
            yield numbers.pop(future), future.result()
            top_up()
