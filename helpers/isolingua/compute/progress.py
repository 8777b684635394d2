"""The progress bar of every slow stage."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

DELAY_SECONDS = 2  # quick work shows no bar, so it leaves nothing in a notebook's output


def progress(label: str, items: Iterable[Any] | None = None, **options: Any) -> tqdm:
    """Make a plain-text bar on standard error. The options are tqdm's."""
    return tqdm(
        items, desc=label, delay=DELAY_SECONDS, mininterval=1, leave=False, ncols=90, **options
    )
