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
from isolingua.compute.cache import cache_dir, digest, file_digest, locked
from isolingua.compute.progress import progress
from isolingua.errors import InputError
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
    name = unquote(Path(urlsplit(url).path).name)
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
        if sha256 is None and _is_web_page(path):
            path.unlink()
            raise InputError(f"{url}: sent a web page in place of the file; nothing was kept")
    return path


def _is_web_page(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(200).lstrip().lower().startswith((b"<!doctype html", b"<html"))


class _Chunks(io.RawIOBase):
    """A response as a file. Unlike `response.raw`, it raises requests' own errors."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.chunks, self.rest = chunks, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.rest or next(self.chunks, b"")
        size = min(len(data), len(buffer))
        buffer[:size], self.rest = data[:size], data[size:]
        return size


def download_head(url: str, lines: int) -> Path:
    """The first lines of a text file, gzipped or not, that is too large to fetch whole."""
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
                stream: Any = io.BufferedReader(_Chunks(response.iter_content(2**16)))
                if stream.peek(2).startswith(b"\x1f\x8b"):
                    stream = unpacked(gzip.GzipFile(fileobj=stream), url, size)
                text = decode_lines(stream, url, None)
                for line in progress(Path(url).name, islice(text, lines), total=lines):
                    file.write(f"{line}\n")
    return path
