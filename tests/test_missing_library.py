"""What works, and what says what to install, when the full package's libraries cannot be imported."""

import subprocess
import sys
from pathlib import Path

import pytest

from ohae.missing_library import explaining_missing_library
from support.toys import harmless_comments, saved_word_model

SLIM = """
import pathlib, sys
sys.modules.update(dict.fromkeys(
    "torch transformers scipy sklearn konlpy kss pyarrow pandas matplotlib dvc jinja2 pooch requests ruamel".split()
))
import ohae
from ohae.cli.main import main
from ohae.models import loading

loading.PACKAGED_FOLDER = pathlib.Path("model")
for line in sys.stdin:
    sys.argv = line.split()
    try:
        main() if sys.argv[0] == "ohae" else exec(line)
    except SystemExit as stop:
        print("status", stop.code or 0)
    except ohae.OhaeError as error:
        print("status", error)
"""


def test_the_slim_package_moderates_and_says_what_else_needs(tmp_path):
    saved_word_model(tmp_path / "model")
    (tmp_path / "texts.txt").write_text("\n".join([*harmless_comments(5), "꺼져"]), encoding="utf-8")
    encoder = Path(__file__).parent / "releases/0.1/model"
    working = ["--help", "predict texts.txt --mask --sort", "predict texts.txt --output sheet.xlsx"]
    working += ["calibrate texts.txt --output site --force", "calibrate texts.txt --to-label label.csv"]
    lines = [f"ohae {line}" for line in [*working, f"predict {encoder} texts.txt", "audit model"]]
    lines += ["from ohae import *", f"ohae.load({str(encoder)!r})", "ohae.audit('model')"]
    result = subprocess.run(
        [sys.executable, "-c", SLIM], input="\n".join(lines), cwd=tmp_path, capture_output=True, encoding="utf-8"
    )

    *statuses, loading, auditing = (line[7:] for line in result.stdout.splitlines() if line.startswith("status "))
    assert (result.returncode, statuses) == (0, ["0"] * len(working) + ["2", "2"]), result.stderr
    listed = result.stdout.partition("Commands:")[2].partition("status")[0]
    assert "  predict " in listed and not any(f"  {name} " in listed for name in ("audit", "export", "init"))
    assert all("`pip install .`" in message for message in (loading, auditing, result.stderr.splitlines()[-1]))


def test_a_missing_module_of_ohaes_own_is_not_explained_away():
    with pytest.raises(ModuleNotFoundError), explaining_missing_library():
        import ohae.absent  # noqa: F401
