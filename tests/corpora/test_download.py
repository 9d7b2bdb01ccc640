import errno
import hashlib
from dataclasses import replace
from pathlib import Path

import pytest

from ohae.corpora.download import PinnedFile, UnreachableError, download
from ohae.errors import OhaeError
from support.site import Reply, cut_off, no_server, record_waits, redirect, serve

CONTENT = "한 줄\n".encode() * 500
FILE = PinnedFile("owner/corpus", "abc123", "data/lines.txt", hashlib.sha256(CONTENT).hexdigest())
PATH = "/owner/corpus/abc123/data/lines.txt"


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    return record_waits(monkeypatch)


@pytest.fixture
def mirror(monkeypatch):
    with serve() as site:
        monkeypatch.setenv("OHAE_MIRROR", f"{site.url}/")
        yield site


def refusal(cache, file=FILE):
    """The message of a failure that must neither pass for being offline nor leave a file."""
    with pytest.raises(OhaeError) as raised:
        download(file, cache)
    assert not isinstance(raised.value, UnreachableError)
    assert not [path for path in cache.rglob("*") if path.is_file()]
    return str(raised.value)


def test_a_url_a_folder_and_a_file_url_give_the_same_file(tmp_path, monkeypatch, mirror):
    mirror.add(PATH, Reply(CONTENT))
    folder = tmp_path / "내 mirror"
    assert download(FILE, folder).read_bytes() == CONTENT
    for number, name in enumerate([str(folder), folder.as_uri(), folder.as_uri().replace("://", "://localhost")]):
        monkeypatch.setenv("OHAE_MIRROR", name)
        assert download(FILE, tmp_path / str(number)).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        (Reply(status=429, headers={"Retry-After": "7"}), [7, 7]),
        (Reply(status=429, headers={"Retry-After": "0.5"}), [1, 1]),
        (Reply(status=429, headers={"Retry-After": "soon"}), [2]),
        (Reply(status=503), [2]),
        (cut_off, [2]),
    ],
)
def test_a_passing_fault_is_waited_out(tmp_path, mirror, waits, fault, expected):
    mirror.add(PATH, fault, fault, Reply(CONTENT))
    assert download(FILE, tmp_path).read_bytes() == CONTENT
    assert waits == expected


@pytest.mark.parametrize(
    ("fault", "named", "requests"),
    [
        (Reply(status=429), "HTTP 429", 7),
        (Reply(status=429, headers={"Retry-After": "3600"}), "try again in 60 minutes", 1),
        (Reply(status=404), "HTTP 404", 1),
        (Reply(status=403), "HTTP 403", 1),
        (cut_off, "no whole answer", 7),
        (redirect(PATH), "redirects", 31),
    ],
)
def test_a_lasting_fault_is_named_and_leaves_no_file_even_without_a_hash(tmp_path, mirror, fault, named, requests):
    mirror.add(PATH, fault)
    message = refusal(tmp_path, replace(FILE, sha256=None))
    assert named in message and "lines.txt" in message and "OHAE_MIRROR" in message
    assert len(mirror.requests) == requests


def test_a_wrong_hash_is_named(tmp_path, mirror):
    mirror.add(PATH, Reply(CONTENT[::-1]))
    assert "SHA-256" in refusal(tmp_path)


def test_no_connection_is_unreachable_and_soon_known(tmp_path, monkeypatch, waits):
    with no_server() as address, pytest.raises(UnreachableError, match=r"lines\.txt .*no connection.* OHAE_MIRROR"):
        monkeypatch.setenv("OHAE_MIRROR", address)
        download(FILE, tmp_path)
    assert waits == [2]


def test_a_host_that_has_answered_is_not_unreachable(tmp_path, mirror):
    with no_server() as address:
        mirror.add(PATH, Reply(status=429), redirect(address))
        assert "HTTP 429" in refusal(tmp_path)


def test_a_mistyped_mirror_is_a_mistake_and_not_a_lost_connection(tmp_path, monkeypatch, mirror):
    monkeypatch.setenv("OHAE_MIRROR", str(tmp_path / "nowhere"))
    assert "nowhere" in refusal(tmp_path)
    monkeypatch.setenv("OHAE_MIRROR", f"{mirror.url}port")
    assert "SHA-256" not in refusal(tmp_path)


def test_a_full_disk_is_itself_and_is_not_retried(tmp_path, monkeypatch, mirror):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    mirror.add(PATH, Reply(CONTENT))
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space left"):
        patch.setattr(Path, "open", full)
        download(FILE, tmp_path)
    assert mirror.requests == [PATH]


def test_a_damaged_copy_in_the_cache_is_fetched_again(tmp_path, mirror):
    mirror.add(PATH, Reply(CONTENT))
    download(FILE, tmp_path).write_bytes(b"damaged")
    assert download(FILE, tmp_path).read_bytes() == CONTENT
