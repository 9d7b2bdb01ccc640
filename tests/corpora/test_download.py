import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ohae.corpora.download import PinnedFile, UnreachableError, download
from ohae.errors import OhaeError

CONTENT = "한 줄\n".encode() * 500
FILE = PinnedFile("owner/corpus", "abc123", "data/lines.txt", hashlib.sha256(CONTENT).hexdigest())


@contextmanager
def mirror(monkeypatch, body, status=200):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status if self.path == "/owner/corpus/abc123/data/lines.txt" else 404)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("OHAE_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        try:
            yield
        finally:
            server.shutdown()


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_url_and_a_folder_give_the_same_file(tmp_path, monkeypatch):
    with mirror(monkeypatch, CONTENT):
        assert download(FILE, tmp_path / "first").read_bytes() == CONTENT
    monkeypatch.setenv("OHAE_MIRROR", str(tmp_path / "first"))
    assert download(FILE, tmp_path / "second").read_bytes() == CONTENT


def test_a_wrong_hash_is_an_error_that_leaves_no_file(tmp_path, monkeypatch):
    with mirror(monkeypatch, CONTENT[::-1]), pytest.raises(OhaeError, match=r"lines\.txt .* SHA-256") as raised:
        download(FILE, tmp_path)
    assert not isinstance(raised.value, UnreachableError)
    assert not files_in(tmp_path)


@pytest.mark.parametrize(("body", "status"), [(CONTENT[:100], 200), (CONTENT, 404)])
def test_a_cut_off_or_missing_download_leaves_no_file_even_without_a_hash(tmp_path, monkeypatch, body, status):
    unhashed = PinnedFile(FILE.repository, FILE.commit, FILE.path, None)
    with mirror(monkeypatch, body, status), pytest.raises(UnreachableError, match=r"lines\.txt .* OHAE_MIRROR"):
        download(unhashed, tmp_path)
    assert not files_in(tmp_path)


def test_a_damaged_copy_in_the_cache_is_fetched_again(tmp_path, monkeypatch):
    with mirror(monkeypatch, CONTENT):
        download(FILE, tmp_path).write_bytes(b"damaged")
        assert download(FILE, tmp_path).read_bytes() == CONTENT
