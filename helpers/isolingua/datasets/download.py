"""Download into the cache with pooch, which verifies a file and keeps it only if it is whole."""

import gzip
import io
import os
import zlib
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import pooch
import requests
import urllib3

from isolingua.compute.cache import cache_dir, digest, explain_write_errors
from isolingua.compute.progress import progress
from isolingua.errors import InputError

GITHUB = "https://raw.githubusercontent.com/"
TIMEOUT = 30  # seconds of silence
CHUNK_BYTES = 2**16  # pooch's own 1 KB makes a large download slow
# Limits on streamed text, so that an archive cannot unpack without end. A line of 300-dimensional
# vectors has about 2,500 bytes.
MAX_LINE_BYTES = 4_000_000
MAX_MEAN_LINE_BYTES = 10_000


def _is_web_page(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(200).lstrip().lower()
    return start.startswith((b"<!doctype html", b"<html"))


def _retrieve(url: str, sha256: str | None, name: str, downloader: Callable[..., None]) -> Path:
    """Call `pooch.retrieve`, and turn its failures into errors that say what to do."""
    pooch.get_logger().setLevel("WARNING")
    folder = cache_dir() / "downloads"
    with explain_write_errors():
        try:
            pooch.retrieve(url, sha256, name, folder, downloader=downloader)
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            response = getattr(error, "response", None)
            cause = type(error).__name__ if response is None else f"HTTP {response.status_code}"
            raise InputError(
                f"cannot download {url} ({cause}). Check the network; or set ISOLINGUA_MIRROR to a "
                f"folder or URL that holds the files of {GITHUB} as OWNER/REPO/COMMIT/PATH; or use "
                "the `sample` profile, which downloads no data"
            ) from None
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise InputError(f"{url}: cut short or damaged; nothing was kept. Try again") from None
        except InputError:
            raise
        except ValueError:
            raise InputError(
                f"{url}: the checksum does not match, so the download was cut short or is not "
                "the file; nothing was kept. Try again"
            ) from None
    path = folder / name
    if sha256 is None and _is_web_page(path):
        path.unlink()
        raise InputError(f"{url}: sent a web page in place of the file; nothing was kept")
    return path


def download(url: str, sha256: str | None) -> Path:
    """Download a file unless the cache has it, and verify its checksum if one is known."""
    name = unquote(Path(urlsplit(url).path).name)
    key = sha256 or digest(url)
    with progress(name[:30], total=1, unit="B", unit_scale=True) as bar:
        downloader = pooch.HTTPDownloader(progressbar=bar, timeout=TIMEOUT, chunk_size=CHUNK_BYTES)
        return _retrieve(url, sha256, f"{key[:16]}-{name}", downloader)


def fetch(path: str, sha256: str) -> Path:
    """Get a file of the catalogue from GitHub, or from the URL or folder in ISOLINGUA_MIRROR."""
    mirror = os.environ.get("ISOLINGUA_MIRROR") or GITHUB
    if mirror.startswith(("http://", "https://")):
        return download(f"{mirror.rstrip('/')}/{quote(path)}", sha256)
    local = Path(mirror).expanduser() / path
    if not local.is_file():
        raise InputError(f"{local}: not found; ISOLINGUA_MIRROR must hold OWNER/REPO/COMMIT/PATH")
    if pooch.file_hash(str(local)) != sha256:
        raise InputError(f"{local}: its checksum is not the catalogue's; replace it")
    return local


def _copy_first_lines(count: int, url: str, output: str, _: object) -> None:
    """Write the first lines at a URL to a file. With `count` bound, it is a pooch downloader."""
    bytes_left = MAX_LINE_BYTES + count * MAX_MEAN_LINE_BYTES
    with (
        requests.get(url, stream=True, timeout=TIMEOUT) as response,
        Path(output).open("wb") as file,
    ):
        response.raise_for_status()
        response.raw.decode_content = True
        response.raw.auto_close = False  # as urllib3 asks of a stream that `io` wraps
        body = io.BufferedReader(response.raw)
        text = gzip.GzipFile(fileobj=body) if body.peek(2).startswith(b"\x1f\x8b") else body
        lines = iter(partial(text.readline, MAX_LINE_BYTES), b"")
        for line in progress(Path(url).name, islice(lines, count), total=count):
            bytes_left -= file.write(line)
            if len(line) == MAX_LINE_BYTES or bytes_left < 0:
                raise InputError(f"{url}: its lines are too long to be text; nothing was kept")


def download_head(url: str, lines: int) -> Path:
    """Download the first lines of a text file, gzipped or not, that is too large to fetch whole."""
    name = f"{digest(url, lines)[:16]}-{Path(url).stem}"
    return _retrieve(url, None, name, partial(_copy_first_lines, lines))
