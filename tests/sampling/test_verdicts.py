import subprocess

import pytest

from ohae.corpora.review.verdicts import Verdict, read_verdicts, write_verdicts
from ohae.errors import OhaeError

A, B, C, D = (letter * 16 for letter in "abcd")


def test_the_file_is_versioned_sorted_and_read_back(tmp_path):
    path = tmp_path / "verdicts.tsv"
    assert read_verdicts(path) == {}
    verdicts = {B: Verdict("broken", "model"), A: Verdict("harmless", "person")}
    write_verdicts(path, verdicts)
    assert path.read_bytes() == f"# ohae verdicts, format 1\n{A}\tharmless\tperson\n{B}\tbroken\tmodel\n".encode()
    assert read_verdicts(path) == verdicts


@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        ("harmless\tperson", "hateful\tmodel"),
        ("broken\tperson", "harmless\tperson"),
        ("hateful\tmodel", "harmless\tmodel"),
        ("hateful\tperson", "broken\tperson"),
    ],
)
def test_two_lines_for_one_id_resolve_alike_in_either_order(tmp_path, winner, loser):
    path = tmp_path / "verdicts.tsv"
    for first, second in [(winner, loser), (loser, winner)]:
        path.write_text(f"{A}\t{first}\n{A}\t{second}\n", encoding="utf-8")
        assert read_verdicts(path) == {A: Verdict(*winner.split("\t"))}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# ohae verdicts, format 1\nnew layout\n# ohae verdicts, format 2\n", "format 2: upgrade ohae"),
        (f"# ohae verdicts, format 1\n{A}\tfine\tperson\n", "line 2: .*fine"),
        ("<<<<<<< HEAD\n", "line 1: .*<<<"),
    ],
)
def test_a_newer_or_damaged_file_is_refused(tmp_path, content, message):
    (tmp_path / "verdicts.tsv").write_text(content, encoding="utf-8")
    with pytest.raises(OhaeError, match=message):
        read_verdicts(tmp_path / "verdicts.tsv")


@pytest.mark.parametrize("base", [{}, {D: Verdict("harmless", "model")}], ids=["both add it", "both edit it"])
def test_two_branches_merge_in_git(tmp_path, pytestconfig, base):
    def git(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *arguments], cwd=tmp_path, check=True, capture_output=True)

    def commit(verdicts):
        if verdicts:
            write_verdicts(path, verdicts)
        git("add", ".")
        git("commit", "-m", "Review")

    path = tmp_path / "data" / "verdicts.tsv"
    (tmp_path / ".gitattributes").write_bytes((pytestconfig.rootpath / ".gitattributes").read_bytes())
    git("init", "--initial-branch=ours")
    commit(base)
    git("switch", "--create", "theirs")
    commit(base | {A: Verdict("hateful", "model"), B: Verdict("broken", "person"), C: Verdict("harmless", "model")})
    git("switch", "ours")
    commit(base | {A: Verdict("harmless", "person"), B: Verdict("harmless", "person")})
    git("merge", "--no-edit", "theirs")

    expected = {A: Verdict("harmless", "person"), B: Verdict("broken", "person"), C: Verdict("harmless", "model")}
    assert read_verdicts(path) == base | expected
