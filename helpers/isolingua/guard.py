"""Keep commands and chapters from replacing anything of the user's.

An output may replace only a file that isolingua wrote and that nobody has changed. A record holds
a fingerprint of each file written: a hash of its name and content, which shows no path and stays
true when a folder is moved. A run's folder carries its own record. Other files are recorded in the
user's state folder, which outlives the cache.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from isolingua.errors import InputError

RECORD = ".isolingua-written"

_watched: dict[Path, "Guard"] = {}  # by the output's real path


def real_path(path: str | Path) -> Path:
    """Return the absolute path of the file that a name stands for, with links followed."""
    return Path(os.path.realpath(Path(path).expanduser()))


def files_in(folder: Path) -> list[Path]:
    """List all the files under a folder, but for records."""
    return sorted(path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)


def start_record(folder: Path) -> None:
    """Let a folder carry the record of the files that are written under it."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / RECORD).touch()


def _records(path: Path) -> list[Path]:
    """List the records that may know a file: those of its folders, and last the user's."""
    beside = [folder / RECORD for folder in path.parents if (folder / RECORD).is_file()]
    state = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    return [*beside, Path(state) / "isolingua" / "written"]


def _fingerprint(content: Path, name: str) -> bytes:
    """Return a record's line for a file of this content and name."""
    with content.open("rb") as file:
        hashed = hashlib.file_digest(file, "sha256")
    hashed.update(os.fsencode(name))
    return f"{hashed.hexdigest()}\n".encode()


def _is_recorded(line: bytes, record: Path) -> bool:
    with suppress(OSError):
        return line in record.read_bytes()
    return False


def _record(content: Path, path: Path) -> None:
    """Record what is about to become `path`, so that even a killed run leaves no stray file."""
    line = _fingerprint(content, path.name)
    for record in _records(path):
        if _is_recorded(line, record):
            return
        with suppress(OSError):  # with no record, the file only counts as the user's
            record.parent.mkdir(parents=True, exist_ok=True)
            with record.open("ab") as file:
                file.write(line)
            return


def is_ours(path: Path) -> bool:
    """Return whether isolingua wrote this file, and nobody has changed it."""
    path = real_path(path)
    if not path.is_file():
        return False
    line = _fingerprint(path, path.name)
    return any(_is_recorded(line, record) for record in _records(path))


def _require_writable(output: Path) -> None:
    """Refuse an output that is no plain file, or whose folder takes no new file."""
    path = real_path(output)
    if os.path.lexists(path) and not path.is_file():
        raise InputError(f"{output}: cannot be written, as it is a folder or a device")
    folder = next(parent for parent in path.parents if os.path.lexists(parent))
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{output}: cannot be written in {folder}: {error.strerror}") from None


class Guard:
    """Decides what one command or chapter may replace.

    Args:
        inputs: The files and folders that it reads. Names of nothing on disk are ignored.
        force: Whether it may replace the user's files too, though never an input.
    """

    def __init__(self, inputs: Iterable[str | Path | None] = (), force: bool = False) -> None:
        self.inputs = [real_path(name) for name in inputs if name]
        self.force = force

    def _is_input(self, path: Path) -> bool:
        """Return whether an existing file is an input, under any of its names."""
        files = [name for name in self.inputs if os.path.lexists(name)]
        if not is_ours(path):  # an earlier output may well lie in an input's folder
            files += [file for name in files for file in files_in(name)]
        return any(path.samefile(file) for file in files)

    def check(self, outputs: Iterable[Path]) -> None:
        """Refuse unless each of these files may be written, and can be."""
        for output in outputs:
            _require_writable(output)
            path = real_path(output)
            if path in self.inputs or (path.exists() and self._is_input(path)):
                raise InputError(f"{output}: is an input; choose another place for the output")
            is_blank = not path.exists() or path.stat().st_size == 0
            if self.force or is_blank or is_ours(path):
                continue
            raise InputError(
                f"{output}: has been changed, or is not known as isolingua's own; move it, choose "
                "another place for the output, or replace it with --force (in Python, force=True)"
            )

    def watch(self, outputs: Iterable[Path]) -> None:
        """Check these files at once. Whenever one is replaced, check it again and record it."""
        outputs = list(outputs)
        self.check(outputs)
        _watched.update(dict.fromkeys(map(real_path, outputs), self))

    @contextmanager
    def watching(self, outputs: Iterable[Path]) -> Iterator[None]:
        """Watch these files during a block. One that is watched already keeps its guard."""
        new = [output for output in outputs if real_path(output) not in _watched]
        self.watch(new)
        try:
            yield
        finally:
            for output in new:
                _watched.pop(real_path(output), None)

    def move_in(self, staging: Path, folder: Path) -> list[Path]:
        """Move the files under `staging` into `folder`, if all may go there. Return their paths."""
        moves = {file: folder / file.relative_to(staging) for file in files_in(staging)}
        self.check(moves.values())
        for file, output in moves.items():
            path = real_path(output)
            _record(file, path)
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(file, path)
        return list(moves.values())

    def remove(self, files: Iterable[Path], folder: Path) -> None:
        """Delete those files that are ours, and the subfolders of `folder` that this empties."""
        for file in files:
            if not file.is_symlink() and is_ours(file) and not self._is_input(file):
                file.unlink()
                with suppress(OSError):  # at the first folder that is not empty
                    for parent in file.relative_to(folder).parents[:-1]:
                        (folder / parent).rmdir()


def admit(scratch: Path, path: Path) -> None:
    """Check and record a finished file that is about to replace `path`, if that is watched."""
    if path in _watched:
        _watched[path].check([path])
        _record(scratch, path)
