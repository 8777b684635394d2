"""Give numba a folder for its compiled code, where it would find none and raise an error.

Numba takes the first that it can write in, of `NUMBA_CACHE_DIR`, the `__pycache__` beside the
source, and the user's cache folder.
"""

import atexit
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

VARIABLE = "NUMBA_CACHE_DIR"


def _is_writable(folder: Path) -> bool:
    """Make the folder if need be, as numba would, and test whether it takes new files."""
    with suppress(OSError, RuntimeError):  # the second, for a user with no home
        folder = folder.expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        return os.access(folder, os.W_OK)
    return False


def ensure_numba_cache() -> None:
    """Point numba to a temporary folder, if it can write in none of its own."""
    folders = [
        Path(__file__).with_name("__pycache__"),
        Path(os.environ.get("XDG_CACHE_HOME", "~/.cache"), "numba"),
    ]
    if os.environ.get(VARIABLE):
        folders.insert(0, Path(os.environ[VARIABLE]))
    if any(map(_is_writable, folders)):
        return
    with suppress(OSError):  # all that needs no compiled code still works
        # Numba runs what it finds there, so the folder must be new and private.
        os.environ[VARIABLE] = tempfile.mkdtemp(prefix="isolingua-numba-")
        atexit.register(shutil.rmtree, os.environ[VARIABLE], ignore_errors=True)
        if "numba" in sys.modules:
            sys.modules["numba"].config.reload_config()
