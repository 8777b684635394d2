"""Execute one notebook with papermill."""

import json
import math
import os
import re
import sys
from collections.abc import Mapping
from tempfile import TemporaryDirectory
from threading import Event
from typing import TYPE_CHECKING, Any

from isolingua.chapters.outputs import Notebook, all_outputs
from isolingua.errors import OUT_OF_MEMORY, InputError, is_out_of_memory
from isolingua.runner.fork_server import ADDRESS_VARIABLE, STAND_IN
from isolingua.runner.notebooks import KERNEL

if TYPE_CHECKING:
    from nbformat import NotebookNode

COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def require_timeout(timeout: float | None) -> None:
    """Refuse a timeout that is not a positive, finite number of seconds."""
    if timeout is not None and not 0 < timeout < math.inf:
        raise InputError(f"timeout must be a number of seconds above 0, not {timeout}")


def _inject_parameters(notebook: Notebook, parameters: Mapping[str, Any]) -> "NotebookNode":
    """Return the notebook as papermill's node, with a cell that sets the parameters."""
    import nbformat
    from papermill.execute import prepare_notebook_metadata
    from papermill.iorw import load_notebook_node
    from papermill.parameterize import parameterize_notebook

    node = nbformat.reads(json.dumps(notebook), 4)
    node.metadata.setdefault("kernelspec", nbformat.from_dict(KERNEL))
    node = load_notebook_node(node)
    if parameters:
        node = parameterize_notebook(node, dict(parameters))
    return prepare_notebook_metadata(node, None, None)


def _mark_stopped(node: "NotebookNode", name: str, cause: str) -> "NotebookNode":
    """Add an error output to the cell that was running when the kernel stopped."""
    from nbformat.v4 import new_output

    code = [cell for cell in node.cells if cell.cell_type == "code"]
    begun = [cell for cell in code if cell.metadata.papermill.get("start_time")] or code[:1]
    cause = f"code cell {len(begun)} {cause}; finished work is kept"
    begun[-1].outputs.append(new_output("error", ename=name, evalue=cause, traceback=[cause]))
    return node


def execute(
    notebook: Notebook,
    parameters: Mapping[str, Any],
    quiet: bool = False,
    timeout: float | None = None,
    variables: Mapping[str, str] | None = None,
    stop: Event | None = None,
) -> Notebook:
    """Execute a notebook in a new kernel.

    Args:
        notebook: The notebook, which is left as it is.
        parameters: Values to inject after its parameters cell.
        quiet: Whether to keep the kernel's standard error from the terminal.
        timeout: The most seconds that one cell may take.
        variables: Further environment variables for the kernel.
        stop: Another thread sets this to kill the kernel, which then counts as dead.

    Returns:
        The notebook with its outputs, as far as it ran. See `failure_message`.
    """
    from nbclient.exceptions import CellTimeoutError, DeadKernelError
    from papermill.clientwrap import PapermillNotebookClient
    from papermill.engines import NotebookExecutionManager
    from traitlets.config import Config

    def raise_if_stopped(**_: object) -> None:
        if stop is not None and stop.is_set():
            raise DeadKernelError("stopped")

    class StoppableClient(PapermillNotebookClient):
        def papermill_execute_cells(self) -> None:
            try:
                super().papermill_execute_cells()
            except (CellTimeoutError, DeadKernelError, KeyboardInterrupt, SystemExit):
                self.shutdown_kernel = "immediate"  # a kernel that is busy cannot be asked to stop
                raise

        async def _async_check_alive(self) -> None:  # nbclient calls this each second of a cell
            raise_if_stopped()
            await super()._async_check_alive()

    node = _inject_parameters(notebook, parameters)
    manager = NotebookExecutionManager(node, progress_bar=False)
    manager.notebook_start()
    with TemporaryDirectory() as folder:
        config = Config()
        if os.name == "posix":  # sockets in a private folder: no open port, and none to race for
            config.KernelManager.transport = "ipc"
            config.KernelManager.ip = f"{folder}/kernel"
        client = StoppableClient(
            manager,
            config=config,
            kernel_name=KERNEL["name"],
            on_cell_start=raise_if_stopped,
            stderr_file=None if quiet else sys.stderr,
            timeout=None if timeout is None else math.ceil(timeout),
        )
        environment = {**os.environ, **(variables or {})}
        if ADDRESS_VARIABLE in environment:
            kernel_manager: Any = client.create_kernel_manager()
            kernel_manager.kernel_spec.argv = STAND_IN
        try:
            return client.execute(env=environment)
        except CellTimeoutError:
            return _mark_stopped(node, "TimeoutError", f"ran past the timeout of {timeout:g} s")
        except DeadKernelError:
            return _mark_stopped(
                node, "DeadKernelError", "killed the kernel, perhaps out of memory"
            )


def failure_message(notebook: Notebook) -> str | None:
    """Return the error that an executed notebook stopped at, or None if it ran to the end."""
    for output in all_outputs(notebook):
        if output["output_type"] == "error":
            cause = COLOUR_CODE.sub("", output["evalue"])
            if is_out_of_memory(output["ename"], cause):
                return OUT_OF_MEMORY
            return cause if output["ename"] == "InputError" else f"{output['ename']}: {cause}"
    return None
