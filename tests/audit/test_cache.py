"""The cache gives only whole entries."""

import pytest

from ohae.cache import cached

LINES = b'{"text": "a"}\n{"text": "b"}\n'


def build(folder):
    (folder / "test").mkdir()
    (folder / "test/news.jsonl").write_bytes(LINES)


@pytest.mark.parametrize("left", [LINES[:20], LINES[:14], bytes(len(LINES)), None])
def test_a_set_file_that_was_cut_off_or_lost_is_made_again(left):
    path = cached("sets", 1, build) / "test/news.jsonl"
    path.unlink()
    if left is not None:
        path.write_bytes(left)
    assert (cached("sets", 1, build) / "test/news.jsonl").read_bytes() == LINES


def test_a_file_browsers_own_file_is_no_damage():
    entry = cached("sets", 1, build)
    (entry / ".DS_Store").touch()
    assert cached("sets", 1, pytest.fail) == entry
