"""Download one file: retried, verified, and under its name only once it is whole."""

import gzip
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

import pooch
import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from reproduce.fetching.archives import check_archive
from reproduce.job import JobError, progress

# A busy server gets four minutes, or the pauses that it asks for. An absent one fails in seconds.
REQUEST_RETRIES = Retry(
    total=8,
    connect=2,
    read=2,
    other=0,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    backoff_factor=1,
    raise_on_status=False,
)
# urllib3 is done once the headers are in, so pooch repeats a download that is cut off or damaged.
CONTENT_RETRIES = 3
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
        cache = pooch.Pooch(target.parent, "", registry, address, retry_if_failed=CONTENT_RETRIES)
        try:
            cache.fetch(target.name, downloader=fetch)
        except (JobError, requests.RequestException, ValueError) as error:
            print(f"{url}: {error}")
            failures.append(f"{url}: {_describe(error, checksum)}")
        else:
            return target
    raise JobError(f"could not download {target.name} ({'; '.join(failures) or 'no address'})")


def _request(session: requests.Session, url: str) -> requests.Response:
    """A failure here has had its retries, so it is raised as a kind that pooch does not retry."""
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=REQUEST_RETRIES))
    try:
        response = session.get(url, stream=True, timeout=TIMEOUT_SECONDS)
    except requests.RequestException as error:
        print(error)
        raise JobError(f"no answer, {type(error).__name__}") from None
    if not response.ok:
        response.close()
        raise JobError(f"HTTP {response.status_code}")
    return response


def _stream(url: str, path: Path) -> None:
    # pooch's own downloader would draw its bar in the job's log instead of on the terminal.
    with requests.Session() as session, _request(session, url) as response:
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
    if isinstance(error, JobError):
        return str(error)
    if isinstance(error, requests.RequestException):
        return "the connection was cut"
    return f"its checksum is not {checksum}"
