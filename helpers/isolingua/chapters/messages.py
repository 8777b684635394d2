"""Messages that belong on a chapter's page, and in the terminal of `isolingua run` too."""

import os
import sys
import warnings
from typing import Any

from isolingua.errors import InputWarning

FORWARDED = "ISOLINGUA_TERMINAL"  # set for kernels whose standard error goes to a terminal
WARNING_MARK = "Warning: "
_show_warning = warnings.showwarning


def announce(message: str) -> None:
    print(message)
    if os.environ.get(FORWARDED):
        print(message, file=sys.stderr, flush=True)


def announce_input_warnings() -> None:
    """Python sends warnings to standard error, which a page does not keep."""
    announced: set[str] = set()

    def show(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        if not issubclass(category, InputWarning):
            _show_warning(message, category, *where, **more)
        elif str(message) not in announced:
            announced.add(str(message))
            announce(f"{WARNING_MARK}{message}")

    warnings.showwarning = show
