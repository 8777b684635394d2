"""Download a repository's files from the Hugging Face hub, or use its cache when it is down."""

import errno
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import (
    constants,
    get_hf_file_metadata,
    hf_hub_url,
    snapshot_download,
    try_to_load_from_cache,
)
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import disable_progress_bars, validate_repo_id

from isolingua.compute.cache import CacheError
from isolingua.errors import InputError

TIMEOUT = 5  # seconds to wait for the hub when a downloaded commit can be used instead
RETRY_AFTER = 60  # seconds for which a hub that failed is not asked about downloaded models
REUSE_FOR = 60  # seconds for which a name keeps the commit that the hub gave for it

_failed_at: dict[str, float] = {}  # by the hub's address


class HubUnavailable(InputError):
    """A model has not been downloaded, and the hub is out of reach."""


class Snapshot(NamedTuple):
    """One commit of a repository, in Hugging Face's cache."""

    repository: str
    folder: Path  # named after the commit
    offline: bool  # whether the hub was out of reach


_downloaded: dict[tuple[str, ...], tuple[float, Snapshot]] = {}  # by name and files, with the time


def download_snapshot(name: str, one_of: Sequence[str], optional: Sequence[str] = ()) -> Snapshot:
    """Resolve `name` or `name@revision` to a commit, and download some of its files.

    Args:
        name: A repository on the hub.
        one_of: File names, of which the repository must hold at least one.
        optional: More files to download, if it holds them.
    """
    wanted = [*one_of, *optional]
    if (name, *wanted) in _downloaded:
        asked_at, snapshot = _downloaded[name, *wanted]
        if time.monotonic() - asked_at < REUSE_FOR and snapshot.folder.is_dir():
            return snapshot

    repository, _, revision = name.partition("@")
    revision = revision or "main"
    try:
        validate_repo_id(repository)
    except ValueError:
        raise InputError(f"{name}: no such model folder, and not a name on the hub") from None

    lookups = [try_to_load_from_cache(repository, file, revision=revision) for file in one_of]
    downloaded = [Path(path) for path in lookups if isinstance(path, str)]
    file_url = hf_hub_url(repository, one_of[0], revision=revision)
    if not _hub_is_reachable(file_url, is_downloaded=bool(downloaded)):
        if downloaded:
            return Snapshot(repository, downloaded[0].parent, offline=True)
        raise HubUnavailable(
            f"{name}: no such model folder, it has not been downloaded, and the Hugging Face hub "
            "is out of reach; check the name and the network"
        )

    try:
        with disable_progress_bars():
            folder = Path(snapshot_download(repository, revision=revision, allow_patterns=wanted))
    except Exception as error:  # the hub client's errors share no base class
        refuse_full_disk(error)
        raise InputError(
            f"{repository}: no such model folder, and the Hugging Face hub did not supply it "
            f"({type(error).__name__}); check the name, the network and your access"
        ) from None
    if not any((folder / file).is_file() for file in one_of):
        raise InputError(f"{name}: no such model folder, and on the hub it has no {one_of[0]}")
    snapshot = Snapshot(repository, folder, offline=False)
    _downloaded[name, *wanted] = (time.monotonic(), snapshot)
    return snapshot


def refuse_full_disk(error: Exception) -> None:
    """If a download failed for lack of space, raise an error that names Hugging Face's cache."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        raise CacheError(
            f"cannot download the model to {constants.HF_HUB_CACHE}: {error.strerror}. Free some "
            "space, or set HF_HOME to a folder that has enough, and run again"
        ) from None


def _hub_is_reachable(file_url: str, is_downloaded: bool) -> bool:
    """Send the hub one request, with a timeout.

    `snapshot_download` would wait for a silent hub for ever, and transformers retries each file.
    """
    failed_at = _failed_at.get(constants.ENDPOINT)
    if is_downloaded and failed_at is not None and time.monotonic() - failed_at < RETRY_AFTER:
        return False
    timeout = TIMEOUT if is_downloaded else constants.HF_HUB_ETAG_TIMEOUT
    try:
        get_hf_file_metadata(file_url, timeout=timeout)
        reachable = True
    except HfHubHTTPError as error:
        status = error.response.status_code
        reachable = status < 500 and status != 429  # a refusal is an answer, but overload is not
    except Exception:  # network errors share no base class
        reachable = False
    if reachable:
        _failed_at.pop(constants.ENDPOINT, None)
    else:
        _failed_at[constants.ENDPOINT] = time.monotonic()
    return reachable
