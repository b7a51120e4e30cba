import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
import yaml


class Publisher(ThreadingHTTPServer):
    """A loopback server. Each path has a list of answers, of which the last is repeated.

    An answer is the file's bytes, an HTTP status, ``("cut", bytes)``, ``("wait", seconds)`` or
    ``"hang"``.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/"
        self.answers = {}
        self.requests = []
        self.closing = threading.Event()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = urlsplit(self.path).path.lstrip("/")
        self.server.requests.append(name)
        answers = self.server.answers.get(name, [404])
        match answers.pop(0) if len(answers) > 1 else answers[0]:
            case int(status):
                self.send_error(status)
            case ("cut", content):
                self.send(content[: len(content) // 2], len(content))
            case "hang":
                self.server.closing.wait()
            case ("wait", seconds):
                self.send_response(429)
                self.send_header("Retry-After", str(seconds))
                self.end_headers()
            case content:
                self.send(content, len(content))

    def send(self, content, length):
        self.send_response(200)
        self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def publisher(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Publisher() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def table(request, tmp_path, publisher, monkeypatch):
    """The project's table of sources, pointed at the loopback server and without checksums."""
    sources = yaml.safe_load((request.config.rootpath / "data/sources.yaml").read_text())
    for source in sources.values():
        if "files" in source:
            source |= {"addresses": [publisher.address], "files": dict.fromkeys(source["files"])}
    (tmp_path / "sources.yaml").write_text(yaml.safe_dump(sources))
    monkeypatch.delenv("SHIFTCERT_DATA_MIRROR", raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "sources.yaml"
