"""Run calls on the workers of a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from typing import Any

from isolingua.errors import InputError

TIMEOUT = 15  # seconds to reach the scheduler
FEWEST_PENDING = 8


def completed(
    scheduler: Any, function: Callable[..., Any], calls: Iterable[tuple[Any, ...]]
) -> Iterator[tuple[int, Any]]:
    """Each call's number and result, as it ends. `scheduler` is a client or an address.

    Only a few calls a worker are pending at once, so that results never pile up in memory.
    Dask repeats the calls of a worker that dies.
    """
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'isolingua[cluster]'") from None

    with ExitStack() as stack:
        client = scheduler
        if isinstance(scheduler, str):
            try:
                client = Client(scheduler, timeout=TIMEOUT, set_as_default=False)
            except (OSError, ValueError) as error:
                raise InputError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
            stack.callback(client.close)
        waiting, pending = enumerate(calls), as_completed(loop=client.loop)
        numbers: dict[Any, int] = {}

        def top_up() -> None:
            room = max(2 * sum(client.nthreads().values()), FEWEST_PENDING) - len(numbers)
            for number, arguments in islice(waiting, max(room, 0)):
                # Wrapped, so that Dask does not search the arguments for tasks of its own.
                future = client.submit(lambda own=arguments: function(*own), pure=False)
                numbers[future] = number
                pending.add(future)

        top_up()
        for future in pending:
            yield numbers.pop(future), future.result()
            top_up()
