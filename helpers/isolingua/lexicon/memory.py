"""Give freed memory back to the system between the steps of a lexicon."""

import ctypes
import sys


def release_freed_memory() -> None:
    """Trim glibc's heaps. It keeps what arrays have freed, and later steps seldom fit the gaps."""
    if sys.platform == "linux":
        trim = getattr(ctypes.CDLL(None), "malloc_trim", None)  # musl has none, and needs none
        if trim is not None:
            trim(0)
