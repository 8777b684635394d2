"""Build the book from notebooks that have already been executed."""

import shutil
import subprocess
import sys
from pathlib import Path

from isolingua.datasets.resources import project_root
from isolingua.errors import InputError
from isolingua.runner.notebooks import chapters, read_notebook, write_cover


def build(run: Path | None = None) -> Path:
    """The front page of the site of a run's folder, or of the published edition.

    A chapter that the run lacks is taken from the published edition.
    """
    project = project_root()
    executed = {p.name: run / p.name for p in chapters() if run and (run / p.name).is_file()}
    if run and not executed and run.resolve() != project.resolve():
        raise InputError(f"{run}: holds no executed chapter; name the folder of `isolingua run`")
    output = (run or Path()).resolve()
    source = output / "_build" / "source"
    for stale in (source, output / "_build" / "html", output / "_build" / ".doctrees"):
        shutil.rmtree(stale, ignore_errors=True)
    shutil.copytree(project / "book", source / "book")
    (source / "notebooks").mkdir()
    for path in chapters():
        shutil.copy(executed.get(path.name, path), source / "notebooks")
        write_cover(read_notebook(source / "notebooks" / path.name), source)
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(project / name, source)

    program = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    options = ["--path-output", str(output), "--warningiserror", "--keep-going", "-q"]
    done = subprocess.run(
        [*program, "build", str(source), *options], capture_output=True, text=True
    )
    if done.returncode:
        causes = done.stderr.partition("Traceback")[0] or done.stderr
        raise InputError(f"the book did not build:\n{causes.strip()}")
    return output / "_build" / "html" / "index.html"
