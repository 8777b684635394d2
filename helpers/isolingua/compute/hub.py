"""Finding a repository on the Hugging Face hub, or in its cache when the hub is out of reach."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from isolingua.errors import InputError

TIMEOUT = 5  # seconds to wait for the hub when the cache can answer in its place
RETRY_AFTER = 60  # seconds for which a hub that did not answer is not asked again

_failed_at: dict[str, float] = {}  # by the hub's address


class HubUnavailable(InputError):
    """A model has not been downloaded, and the hub is out of reach."""


class Snapshot(NamedTuple):
    """One commit of a repository, as far as it has been downloaded."""

    repository: str
    folder: Path
    offline: bool

    @property
    def commit(self) -> str:
        return self.folder.name

    def has(self, filename: str) -> bool:
        """Whether the commit holds this file, which is then in `folder`."""
        if (self.folder / filename).is_file():
            return True
        if self.offline:
            return False
        return _download(self.repository, self.commit, filename, offline=False) is not None


def find_snapshot(name: str, filenames: Sequence[str]) -> Snapshot:
    """Resolve `name` or `name@revision`, a repository that must hold one of these files."""
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.utils import validate_repo_id

    repository, _, revision = name.partition("@")
    revision = revision or "main"
    try:
        validate_repo_id(repository)
    except ValueError:
        raise InputError(f"{name}: no such model folder, and not a name on the hub") from None

    found = [try_to_load_from_cache(repository, file, revision=revision) for file in filenames]
    is_cached = any(isinstance(path, str) for path in found)
    offline = not _hub_answers(repository, revision, filenames[0], is_cached)
    for filename in filenames:
        path = _download(repository, revision, filename, offline)
        if path is not None:
            return Snapshot(repository, path.parent, offline)
    if offline:
        raise HubUnavailable(
            f"{name}: no such model folder, it has not been downloaded, and the Hugging Face hub "
            "is out of reach; check the name and the network"
        )
    raise InputError(f"{name}: no such model folder, and on the hub it has no {filenames[0]}")


def _hub_answers(repository: str, revision: str, filename: str, is_cached: bool) -> bool:
    """Ask once. The hub's client would try again and again, for each file that is not cached."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    failed_at = _failed_at.get(constants.ENDPOINT)
    if is_cached and failed_at is not None and time.monotonic() - failed_at < RETRY_AFTER:
        return False
    timeout = TIMEOUT if is_cached else constants.HF_HUB_ETAG_TIMEOUT
    try:
        get_hf_file_metadata(hf_hub_url(repository, filename, revision=revision), timeout=timeout)
        answers = True
    except HfHubHTTPError as error:
        status = error.response.status_code
        answers = status < 500 and status != 429  # a refusal is an answer, but overload is none
    except Exception:  # the errors of the network share no base class
        answers = False
    if answers:
        _failed_at.pop(constants.ENDPOINT, None)
    else:
        _failed_at[constants.ENDPOINT] = time.monotonic()
    return answers


def _download(repository: str, revision: str, filename: str, offline: bool) -> Path | None:
    """The file's place in the hub's cache; None if there is no such file."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    try:
        path = hf_hub_download(repository, filename, revision=revision, local_files_only=offline)
    except EntryNotFoundError:
        return None
    except Exception as error:  # the hub client's errors share no base class
        raise InputError(
            f"{repository}: no such model folder, and the Hugging Face hub did not supply it "
            f"({type(error).__name__}); check the name, the network and your access"
        ) from None
    return Path(path)
