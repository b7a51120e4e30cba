"""Download one file: retried, verified, and under its name only once it is whole."""

import gzip
import re
import zlib
from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path

import pooch
import requests

from reproduce.fetching.archives import check_archive
from reproduce.job import JobError, progress

RETRIES = 3
TIMEOUT_SECONDS = 30
MEGABYTE = 2**20
WEB_PAGE = re.compile(rb"\W*<(!doctype|!--|\?xml|html|head|body|meta|script|title|h1)", re.I)


def download(
    urls: Sequence[str], target: Path, checksum: str | None, members: Sequence[str] = ()
) -> Path:
    """Fetch ``target`` from the first of ``urls`` that serves it, unless it is there and sound.

    Without a checksum, the file is judged by reading it; an archive must hold its ``members``.
    """

    def fetch(url: str, temporary: str, _: object) -> None:
        _stream(url, Path(temporary))
        if not checksum:
            _check_by_reading(Path(temporary), target.name, members)

    if target.exists() and not checksum:
        try:
            _check_by_reading(target, target.name, members)
        except JobError:
            target.unlink()
    failures = []
    for url in urls:
        registry, address = {target.name: checksum}, {target.name: url}
        cache = pooch.Pooch(target.parent, "", registry, address, retry_if_failed=RETRIES)
        try:
            cache.fetch(target.name, downloader=fetch)
        except (JobError, requests.RequestException, ValueError) as error:
            print(f"{url}: {error}")
            failures.append(f"{url}: {_describe(error, checksum)}")
        else:
            return target
    raise JobError(f"could not download {target.name} ({'; '.join(failures) or 'no address'})")


def _stream(url: str, path: Path) -> None:
    # pooch's own downloader would draw its bar in the job's log instead of on the terminal.
    with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
        passing = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
        if 400 <= response.status_code < 500 and response.status_code not in passing:
            raise JobError(f"HTTP {response.status_code}")  # pooch does not retry this kind
        response.raise_for_status()
        megabytes = -(-int(response.headers.get("Content-Length", 0)) // MEGABYTE)
        chunks = response.iter_content(MEGABYTE)
        with path.open("wb") as file:
            file.writelines(progress(chunks, f"{Path(url).name} (MB)", megabytes or None))


def _check_by_reading(path: Path, name: str, members: Sequence[str]) -> None:
    """A login page or a notice that the file has moved often comes with status 200."""
    with path.open("rb") as file:
        start = file.read(1024)
    if not start:
        raise JobError("it is empty")
    if WEB_PAGE.match(start) and Path(name).suffix not in (".html", ".xml", ".svg"):
        raise JobError("it is a web page, not the file")
    if members:
        check_archive(path, name, members)
    elif name.endswith(".gz"):
        try:
            with gzip.open(path) as content:
                while content.read(MEGABYTE):
                    pass
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise JobError(f"it is not a whole gzip file: {error}") from None


def _describe(error: Exception, checksum: str | None) -> str:
    match error:
        case JobError():
            return str(error)
        case requests.HTTPError(response=requests.Response(status_code=status)):
            return f"HTTP {status}"
        case requests.exceptions.ChunkedEncodingError():
            return "the connection was cut"
        case requests.RequestException():
            return f"no answer, {type(error).__name__}"
    return f"its checksum is not {checksum}"
