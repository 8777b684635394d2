"""Downloads that are either whole and verified, or absent."""

import gzip
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import pooch
import requests

from isolingua.atomic import replacing
from isolingua.compute.cache import cache_dir, digest, file_digest, locked, writing
from isolingua.compute.progress import progress
from isolingua.errors import InputError
from isolingua.io.text import decode_lines, unpacked

GITHUB = "https://raw.githubusercontent.com/"
TIMEOUT = 30  # seconds of silence
CHUNK_BYTES = 2**16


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
    name = unquote(Path(urlsplit(url).path).name)
    key = sha256 or digest(url)
    path = cache_dir() / "downloads" / f"{key[:16]}-{name}"
    if path.is_file() and (sha256 is None or file_digest(path) == sha256):
        return path

    pooch.get_logger().setLevel("WARNING")
    bar = progress(name[:30], total=1, unit="B", unit_scale=True)
    downloader = pooch.HTTPDownloader(progressbar=bar, timeout=TIMEOUT, chunk_size=CHUNK_BYTES)

    def download_and_check(url: str, scratch: str, _: object) -> None:
        downloader(url, scratch, None)
        if sha256 is None and _is_web_page(Path(scratch)):
            raise InputError(f"{url}: sent a web page in place of the file; nothing was kept")

    with locked(path), bar, writing(), _explained(url):
        try:
            pooch.retrieve(url, sha256, path.name, path.parent, downloader=download_and_check)
        except (requests.RequestException, InputError):
            raise
        except ValueError:
            raise InputError(
                f"{url}: the checksum does not match, so the download was cut short or is not "
                "the file; nothing was kept. Try again"
            ) from None
    return path


def _is_web_page(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(200).lstrip().lower()
    return start.startswith((b"<!doctype html", b"<html"))


class _Chunks(io.RawIOBase):
    """A response as a file. Unlike `response.raw`, it raises requests' own errors."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.chunks = chunks
        self.rest = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.rest or next(self.chunks, b"")
        size = min(len(data), len(buffer))
        buffer[:size] = data[:size]
        self.rest = data[size:]
        return size


def _lines_of(response: requests.Response, url: str) -> Iterator[str]:
    response.raise_for_status()
    stream: io.BufferedReader = io.BufferedReader(_Chunks(response.iter_content(CHUNK_BYTES)))
    if stream.peek(2).startswith(b"\x1f\x8b"):
        packed_size = int(response.headers.get("Content-Length", 2**30))
        stream = unpacked(gzip.GzipFile(fileobj=stream), url, packed_size)
    return decode_lines(stream, url, None)


def download_head(url: str, lines: int) -> Path:
    """The first lines of a text file, gzipped or not, that is too large to fetch whole."""
    path = cache_dir() / "downloads" / f"{digest(url, lines)[:16]}-{Path(url).stem}"
    if path.exists():
        return path
    with locked(path), writing(), _explained(url):
        if path.exists():  # another run has fetched it meanwhile
            return path
        with (
            requests.get(url, stream=True, timeout=TIMEOUT) as response,
            replacing(path) as scratch,
            scratch.open("w", encoding="utf-8", newline="\n") as file,
        ):
            head = islice(_lines_of(response, url), lines)
            for line in progress(Path(url).name, head, total=lines):
                file.write(f"{line}\n")
    return path
