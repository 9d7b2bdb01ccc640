"""Files and folders appear whole or not at all."""

import errno
import os
import subprocess
import sys

import pytest

from ohae.errors import OhaeError
from ohae.files import creating_folder, replacing, write_text

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and limits")


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_of_two_writers_at_once_the_last_to_finish_wins_whole(tmp_path):
    with replacing(tmp_path / "a") as first:
        first.write_text("first")
        write_text(tmp_path / "a", "second, and longer")
        assert (tmp_path / "a").read_text() == "second, and longer"
    assert ((tmp_path / "a").read_text(), names(tmp_path)) == ("first", ["a"])


@posix
def test_a_replaced_file_keeps_its_permissions_and_a_new_one_gets_the_usual(tmp_path):
    (tmp_path / "plain").touch()
    write_text(tmp_path / "a", "old")
    assert (tmp_path / "a").stat().st_mode == (tmp_path / "plain").stat().st_mode
    (tmp_path / "a").chmod(0o600)
    write_text(tmp_path / "a", "new")
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("writing", [replacing, creating_folder])
@pytest.mark.parametrize(
    "error", [OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), Exception(f"I/O: {os.strerror(errno.ENOSPC)} (28)")]
)
def test_a_full_disk_leaves_nothing_and_names_the_target(tmp_path, writing, error):
    with pytest.raises(OhaeError, match=r"^cannot write \S*model: No space left"), writing(tmp_path / "model") as path:
        path.touch()
        raise error
    assert names(tmp_path) == []


@pytest.mark.parametrize("exists", [False, True])
def test_a_killed_run_blocks_no_rerun_and_is_cleared_by_it(tmp_path, exists):
    target = tmp_path / "model"
    if exists:
        target.mkdir()
    script = (
        "import sys, pathlib, ohae.files\n"
        "with ohae.files.creating_folder(pathlib.Path(sys.argv[1])) as folder:\n"
        "    (folder / 'half').touch(); print(flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", script, target], stdin=-1, stdout=-1) as process:
        process.stdout.readline()
        process.kill()
    assert len(list(tmp_path.rglob("half"))) == 1
    with creating_folder(target) as folder:
        (folder / "whole").touch()
    assert (names(tmp_path), names(target)) == (["model"], ["whole"])


@pytest.mark.parametrize("exists", [False, True])
def test_of_two_runs_into_one_folder_the_second_to_finish_is_refused(tmp_path, exists):
    target = tmp_path / "model"
    if exists:
        target.mkdir()
    with pytest.raises(OhaeError, match="not empty"), creating_folder(target) as slow:
        (slow / "slow").touch()
        with creating_folder(target) as quick:
            (quick / "quick").touch()
    assert (names(tmp_path), names(target)) == (["model"], ["quick"])


def test_beside_other_files_a_name_that_is_taken_undoes_the_rest(tmp_path):
    (tmp_path / "b").write_text("theirs")
    with pytest.raises(OhaeError, match="cannot write"), creating_folder(tmp_path, beside_others=True) as folder:
        for name in "ab":
            (folder / name).write_text("ours")
    assert (names(tmp_path), (tmp_path / "b").read_text()) == (["b"], "theirs")
