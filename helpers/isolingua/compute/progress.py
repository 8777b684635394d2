"""One kind of progress bar: plain text on standard error, shown only when the work is slow."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(label: str, items: Iterable[Any] | None = None, **options: Any) -> tqdm:
    return tqdm(items, desc=label, delay=2, mininterval=1, leave=False, ncols=90, **options)
