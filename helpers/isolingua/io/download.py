"""Downloads that are either whole and verified, or absent."""

import gzip
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from urllib.parse import quote

import pooch
import requests

from isolingua.errors import InputError
from isolingua.io.cache import cache_dir, digest, file_digest, locked
from isolingua.io.progress import progress
from isolingua.io.store import replacing
from isolingua.io.text import decode_lines, unpacked

GITHUB = "https://raw.githubusercontent.com/"
TIMEOUT = 30  # seconds of silence


@contextmanager
def _explained(url: str) -> Iterator[None]:
    try:
        yield
    except requests.RequestException as error:
        answer = error.response
        cause = type(error).__name__ if answer is None else f"HTTP {answer.status_code}"
        raise InputError(
            f"cannot download {url} ({cause}). Check the network; or set ISOLINGUA_MIRROR to a "
            f"folder or URL that holds the files of {GITHUB} as OWNER/REPO/COMMIT/PATH; or use "
            "the `sample` profile, which downloads no data"
        ) from None


def fetch(path: str, sha256: str) -> Path:
    """A file under raw.githubusercontent.com, from the cache, the mirror or the network."""
    mirror = os.environ.get("ISOLINGUA_MIRROR") or GITHUB
    if mirror.startswith(("http://", "https://")):
        return download(f"{mirror.rstrip('/')}/{quote(path)}", sha256)
    local = Path(mirror).expanduser() / path
    if not local.is_file():
        raise InputError(f"{local}: not found; ISOLINGUA_MIRROR must hold OWNER/REPO/COMMIT/PATH")
    if file_digest(local) != sha256:
        raise InputError(f"{local}: its checksum is not the catalogue's; replace it")
    return local


def download(url: str, sha256: str | None) -> Path:
    name = url.rpartition("/")[2]
    path = cache_dir() / "downloads" / f"{(sha256 or digest(url))[:16]}-{name}"
    pooch.get_logger().setLevel("WARNING")
    bar = progress(name[:30], total=1, unit="B", unit_scale=True)
    with locked(path), bar, _explained(url):
        downloader = pooch.HTTPDownloader(progressbar=bar, timeout=TIMEOUT, chunk_size=2**16)
        try:
            pooch.retrieve(url, sha256, path.name, path.parent, downloader=downloader)
        except requests.RequestException:
            raise
        except ValueError:
            raise InputError(
                f"{url}: the checksum does not match, so the download was cut short or is not "
                "the file; nothing was kept. Try again"
            ) from None
    return path


def download_head(url: str, lines: int) -> Path:
    """The first lines of a gzipped text file that is too large to fetch whole."""
    path = cache_dir() / "downloads" / f"{digest(url, lines)[:16]}-{Path(url).stem}"
    with locked(path), _explained(url):
        if not path.exists():
            with (
                requests.get(url, stream=True, timeout=TIMEOUT) as response,
                replacing(path) as scratch,
                scratch.open("w", encoding="utf-8", newline="\n") as file,
            ):
                response.raise_for_status()
                size = int(response.headers.get("Content-Length", 2**30))
                text = decode_lines(unpacked(gzip.GzipFile(fileobj=response.raw), url, size), url, None)
                for line in progress(Path(url).name, islice(text, lines), total=lines):
                    file.write(f"{line}\n")
    return path
