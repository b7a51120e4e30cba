import gzip
import hashlib
import io
import socket
import time
import zipfile
from types import SimpleNamespace

import pytest

from reproduce.fetching.download import download
from reproduce.job import JobError

CONTENT = bytes(range(256)) * 100
CHECKSUM = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"
PAGE = b"<!DOCTYPE html><html><body>Please sign in</body></html>"


@pytest.fixture
def pauses(monkeypatch):
    """The seconds for which the download would have slept."""
    slept = []
    for module in ("pooch.core", "urllib3.util.retry"):
        monkeypatch.setattr(f"{module}.time", SimpleNamespace(sleep=slept.append, time=time.time))
    return slept


@pytest.fixture
def get(publisher, tmp_path, pauses):
    def run(*answers, checksum=CHECKSUM, names=("file",), target="file", members=()):
        publisher.answers["file"] = list(answers)
        urls = [publisher.address + name for name in names]
        return download(urls, tmp_path / target, checksum, members)

    return run


def zip_of(name):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as zipped:
        zipped.writestr(name, CONTENT)
    return buffer.getvalue()


@pytest.mark.parametrize("fault", [("cut", CONTENT), 503, 429, b"a proxy's error page"])
def test_a_passing_fault_is_retried(get, publisher, fault):
    assert get(fault, CONTENT).read_bytes() == CONTENT
    assert len(publisher.requests) == 2


@pytest.mark.parametrize(
    ("fault", "checksum", "reason", "attempts"),
    [
        (404, CHECKSUM, "HTTP 404", 1),
        (503, CHECKSUM, "HTTP 503", 9),
        (("cut", CONTENT), None, "the connection was cut", 4),
        (PAGE, None, "it is a web page", 1),
        (b"", None, "it is empty", 1),
        (b"other bytes", CHECKSUM, f"its checksum is not {CHECKSUM}", 4),
    ],
)
def test_a_lasting_fault_is_named_and_leaves_no_file(
    get, publisher, tmp_path, fault, checksum, reason, attempts
):
    with pytest.raises(JobError, match=f"{publisher.address}file: {reason}"):
        get(fault, checksum=checksum)
    assert len(publisher.requests) == attempts
    assert not list(tmp_path.iterdir())


def test_a_server_that_limits_our_rate_gets_the_pauses_that_it_asks_for(get, pauses):
    assert get(("wait", 60), ("wait", 90), CONTENT).read_bytes() == CONTENT
    assert pauses == [60, 90]


def test_a_busy_server_gets_minutes(get, pauses):
    with pytest.raises(JobError):
        get(429)
    assert sum(pauses) > 180


@pytest.mark.usefixtures("publisher")
def test_an_absent_server_fails_in_seconds(tmp_path, pauses):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(JobError, match="no answer"):
            download([f"http://127.0.0.1:{closed.getsockname()[1]}/"], tmp_path / "file", None)
    assert sum(pauses) < 5


def test_a_silent_server_times_out(get, monkeypatch):
    monkeypatch.setattr("reproduce.fetching.download.TIMEOUT_SECONDS", 0.05)
    with pytest.raises(JobError, match="no answer"):
        get("hang")


def test_a_sound_file_is_kept_and_a_damaged_one_replaced(get, publisher):
    get(CONTENT)
    get(CONTENT).write_bytes(b"damaged")
    assert len(publisher.requests) == 1
    assert get(CONTENT).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("target", "members", "bad", "good"),
    [
        ("a.csv", (), 404, b"x,y\n"),
        ("a.csv", (), PAGE, b"x,y\n"),
        ("a.csv", (), b"\xef\xbb\xbf\r\n <HTML lang=en>", b"<5,>5\n"),
        ("a.csv", (), b'<?xml version="1.0"?><Error>Moved</Error>', b"x,y\n"),
        ("a.gz", (), b"Moved", gzip.compress(CONTENT)),
        ("a.gz", (), gzip.compress(CONTENT)[:-9], gzip.compress(CONTENT)),
        ("a.zip", ("a",), b"Moved", zip_of("a")),
        ("a.zip", ("a",), zip_of("b"), zip_of("a")),
    ],
    ids=["404", "page", "odd page", "xml", "not gzip", "half a gzip", "not zip", "another zip"],
)
def test_without_a_checksum_a_wrong_file_sends_us_to_the_next_address(
    get, publisher, target, members, bad, good
):
    publisher.answers["first"] = [bad]
    path = get(good, checksum=None, names=("first", "file"), target=target, members=members)
    assert path.read_bytes() == good
    assert publisher.requests == ["first", "file"]


@pytest.mark.parametrize("checksum", [None, CHECKSUM])
def test_a_web_page_in_the_cache_is_replaced(get, publisher, tmp_path, checksum):
    (tmp_path / "file").write_bytes(PAGE)
    for _ in range(2):
        assert get(CONTENT, checksum=checksum).read_bytes() == CONTENT
    assert publisher.requests == ["file"]
