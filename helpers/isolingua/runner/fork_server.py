"""Fork kernels from one process that has imported the large libraries, to spare each that time.

Jupyter starts a stand-in in place of the kernel. The stand-in asks the server for a kernel, and
lasts as long as that kernel does. Killing the stand-in leaves the kernel to end with the server, so
this suits only a run that stops at its first failure. Forking is safe on Linux with no GPU in use.
"""

import importlib
import json
import os
import signal
import socket
import socketserver
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory

ADDRESS_VARIABLE = "ISOLINGUA_FORK_SERVER"
PROGRAM = [sys.executable, "-P", "-m", "isolingua.runner.fork_server"]
STAND_IN = [*PROGRAM, "stand-in", "-f", "{connection_file}"]
# Not matplotlib, which must be imported in the kernel to draw there.
LIBRARIES = [
    "ipykernel.kernelapp",
    "numba",
    "pandas",
    "scipy.stats",
    "sklearn.manifold",
    "transformers.models.auto.tokenization_auto",
    "transformers.models.bert.modeling_bert",
]
NOTEBOOK_COLUMNS = 20  # pandas' default when it is imported in a notebook


@contextmanager
def fork_server(variables: dict[str, str]) -> Iterator[dict[str, str]]:
    """Serve kernels during a block, and yield the variables that make `execute` use them.

    Args:
        variables: Further environment variables, which the libraries read as they are imported.
    """
    with TemporaryDirectory() as folder:
        variables = variables | {ADDRESS_VARIABLE: f"{folder}/forks"}
        with subprocess.Popen(
            [*PROGRAM, "serve"],
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # each kernel forwards its own
            start_new_session=True,
        ) as server:
            try:
                assert server.stdout is not None
                server.stdout.read()  # the server closes it when it is ready
                yield variables
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(server.pid, signal.SIGKILL)  # the kernels too


class _Kernel(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        from ipykernel.kernelapp import launch_new_instance

        arguments, variables = json.loads(self.rfile.readline())
        os.environ.update(variables)
        launch_new_instance([*arguments, f"--IPKernelApp.parent_handle={os.getppid()}"])


def _serve() -> None:
    """Import the libraries, and fork a kernel for each connection while the parent lives."""

    class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
        timeout = 1

    parent = os.getppid()
    for name in LIBRARIES:
        importlib.import_module(name)
    sys.modules["pandas"].set_option("display.max_columns", NOTEBOOK_COLUMNS)
    server = Server(os.environ[ADDRESS_VARIABLE], _Kernel)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    while os.getppid() == parent:
        server.handle_request()
        server.collect_children()


def _stand_in(arguments: list[str]) -> None:
    """Ask for a kernel with these arguments and this environment, and wait until it has ended."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Jupyter interrupts a kernel before it ends it
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(os.environ[ADDRESS_VARIABLE])
        request = json.dumps([arguments, dict(os.environ)])
        connection.sendall(f"{request}\n".encode())
        connection.recv(1)


if __name__ == "__main__":
    if sys.argv[1] == "serve":
        _serve()
    else:
        _stand_in(sys.argv[2:])
