"""The public `sweep`. This module imports in the light install, so the work is in `points`."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from isolingua.arguments import require_at_least, type_checked
from isolingua.extras import require_extra

if TYPE_CHECKING:
    from distributed import Client


@type_checked
def sweep(
    grid: str | Path,
    out: str | Path | None = None,
    *,
    profile: str | Path | None = None,
    jobs: int = 1,
    scheduler: "Client | str | None" = None,
    timeout: float | None = None,
    force: bool = False,
) -> pd.DataFrame:
    """Run a chapter at every point of a grid of parameters, and gather the results.

    Points that `out` already holds are not run again, unless the chapter's code, a setting, one of
    your files or a model has changed. It needs `isolingua[book]`.

    Args:
        grid: A YAML file, or the name of one that comes with the book.
        out: The folder for the notebooks, results.csv and effects.png; by default runs/GRID.
        profile: A profile to use in place of the grid's own.
        jobs: The number of points to run at once on this machine.
        scheduler: A Dask client or a scheduler's address, to run the points on its workers.
        timeout: The most seconds that one cell may take; by default there is no limit.
        force: Whether to replace files in `out` that you made or changed. No input is replaced.

    Returns:
        The table of results.csv, with a row for each result of each point: its `point`, `status`
        and varied parameters, and the `metric`, `value` and `n` in the units that the chapter
        recorded. A point that fails has one row, with the `status` "failed" and its `error`. Of a
        point's rows, those that its parameters describe come first.

    Example:
        >>> from nbformat import v4, write
        >>> parameters = "profile = 'sample'; model = 'distilbert/distilgpt2'; window = None"
        >>> work = '''
        ... from isolingua.chapters import Chapter
        ... chapter = Chapter(globals())
        ... chapter.record([{"metric": "half", "value": chapter.settings.window / 2, "n": 1}])
        ... '''
        >>> cells = [v4.new_code_cell(parameters), v4.new_code_cell(work)]
        >>> cells[0].metadata.tags = ["parameters"]
        >>> write(v4.new_notebook(cells=cells), "mine.ipynb")
        >>> _ = Path("grid.yml").write_text("{chapter: mine.ipynb, grid: {window: [32, 64]}}")
        >>> il.sweep("grid.yml")[["window", "status", "metric", "value"]]
           window status metric  value
        0      32     ok   half   16.0
        1      64     ok   half   32.0
    """
    require_extra("book")
    require_at_least("jobs", jobs, 1)
    from isolingua.runner.points import run_grid

    return run_grid(grid, out, profile, jobs, scheduler, timeout, force)
