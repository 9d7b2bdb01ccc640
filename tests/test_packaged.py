"""The model in src/ohae/packaged is the one that dvc.lock records. Nothing here needs a pipeline run."""

import hashlib
import json
import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import ohae
from ohae.outputs import MEANINGS

ROOT = Path(__file__).parent.parent
SHIPPED = ROOT / "src/ohae/packaged"
ADVICE = "run the pipeline, then `python3 run.py package`, and commit src/ohae/packaged with dvc.lock"


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}


def folder_hash(folder):
    files = sorted(files_in(folder).items())
    listing = [{"md5": hashlib.md5(path.read_bytes()).hexdigest(), "relpath": name} for name, path in files]
    return hashlib.md5(json.dumps(listing).encode()).hexdigest() + ".dir"


def test_a_folder_is_hashed_as_dvc_hashes_it(tmp_path):
    from dvc_data.hashfile.build import build
    from dvc_data.hashfile.db import HashFileDB
    from dvc_objects.fs import localfs

    folder = tmp_path / "model"
    (folder / "a").mkdir(parents=True)
    for name, content in {"a/카드.md": b"one\r\ntwo\n", "a.json": b"{}", "B": b"\0"}.items():
        (folder / name).write_bytes(content)
    *_, tree = build(HashFileDB(localfs, str(tmp_path / "cache")), str(folder), localfs, "md5", dry_run=True)
    assert folder_hash(folder) == tree.hash_info.value


def test_the_shipped_model_is_the_one_that_the_lock_records():
    stages = YAML(typ="safe").load(ROOT / "dvc.lock")["stages"].values()
    recorded = [
        out["md5"] for stage in stages for out in stage.get("outs", []) if out["path"] == "data/models/packaged"
    ]
    assert [folder_hash(SHIPPED)] == recorded, ADVICE


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_git_neither_ignores_its_files_nor_changes_their_line_ends():
    def git(*arguments):
        return subprocess.run(["git", *arguments, "--", *paths], cwd=ROOT, capture_output=True).stdout.split()

    paths = [f"src/ohae/packaged/{name}" for name in files_in(SHIPPED)]
    assert paths, ADVICE
    assert not git("check-ignore")
    stored = git("hash-object")
    assert len(stored) == len(paths) and stored == git("hash-object", "--no-filters")


def test_it_is_small_and_has_every_output_and_its_licence():
    assert {"hate", "toxic", "profanity", "gender"} <= ohae.load().thresholds.keys() <= MEANINGS.keys()
    assert sum(path.stat().st_size for path in files_in(SHIPPED).values()) <= 20 * 10**6
    assert "CC BY-SA 4.0" in (SHIPPED / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("look_alike", "swearing"),
    [
        ("시발점이 어디인가요", "시발 점심시간 언제야"),
        ("새끼 고양이 분양받았어요", "이 새끼 고발해야 됨"),
        ("졸라맨 그려줘", "졸라 짜증나"),
    ],
)
def test_it_tells_a_swear_word_from_a_harmless_word_that_holds_it(look_alike, swearing):
    harmless, sworn = ohae.load().predict([look_alike, swearing])
    assert not harmless.flags
    assert "profanity" in sworn.flags
