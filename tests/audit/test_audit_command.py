"""`ohae audit`"""

import csv
from pathlib import Path

import pytest

from ohae.cli.main import app
from ohae.errors import OhaeError
from ohae.files import read_json
from ohae.models import loading

INSULT = "멍청이"


@pytest.fixture
def command(tmp_path, monkeypatch, table, insult_model):
    monkeypatch.chdir(tmp_path)
    insult_model(tmp_path / "model")
    table(["오늘 날씨가 좋다", "우리 동네 친구", "노인 복지", f"{INSULT}라고 하지 마"], [f"우리 동네 {INSULT}"])
    return lambda *options: app(["audit", "model", "--data", "comments.csv", *options], standalone_mode=False)


@pytest.mark.parametrize(("limit", "status"), [("0.25", None), ("0.24", 1)])
def test_the_gate_fails_only_above_its_rate_and_still_writes_the_page(command, tmp_path, capsys, limit, status):
    assert command("--fail-above", limit) == status
    printed = capsys.readouterr()
    assert printed.out.startswith("model flags 25% of your harmless comments")
    assert ("1 of 4 harmless texts (25%) in your comments, which is above 24%" in printed.err) == bool(status)
    assert (tmp_path / "audit.html").is_file()


def test_a_workplaces_own_table_and_a_second_model(command, tmp_path):
    (tmp_path / "own.csv").write_bytes(f"댓글,분류\n좋은 날씨,정상\n동네 {INSULT},욕설\n".encode("cp949"))
    layout = "--data own.csv --encoding cp949 --column 댓글 --label-column 분류 --hate-value 욕설 --not-hate-value 정상"
    command(*layout.split(), "--also", "model", "--threshold", "0.6", "--output", "out/ours.html")
    models = read_json(tmp_path / "out/ours.json")["data"]["models"]
    assert [(model["threshold"], model["recall"]["count"]) for model in models] == [(0.6, 1), (0.6, 1)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--fail-above", "5"], "such as 0.05"),
        (["--fail-above", "nan"], "from 0 to 1"),
        (["--min-recall", "80"], "--min-recall must be from 0 to 1"),
        (["--cases-only", "--fail-above", "0.1"], "cannot go with --cases-only"),
        (["--cases-only"], "takes no data"),
        (["--language", "fr"], "must be en or ko"),
        (["--output", "page.json"], "ends in .html"),
        (["--data", "audit.json"], "would overwrite audit.json"),
    ],
)
def test_mistakes_are_named(command, options, message):
    with pytest.raises(OhaeError, match=message):
        command(*options)


def test_a_threshold_that_flags_nothing_fails_the_recall_floor(command, capsys):
    assert command("--fail-above", "0.25", "--min-recall", "1") is None
    assert command("--threshold", "1", "--fail-above", "0.02", "--min-recall", "0.5") == 1
    assert "catches 0 of 1 hateful comments (0%), which is below 50%" in capsys.readouterr().err


@pytest.mark.parametrize("content", ['{"format_version": 1, "kind": "ngram"}', "[1]", "", "my notes"])
def test_an_unrelated_json_file_is_never_overwritten(command, tmp_path, content):
    (tmp_path / "mine.json").write_text(content, encoding="utf-8")
    with pytest.raises(OhaeError, match=r"would overwrite mine\.json, which is not an audit"):
        command("--output", "mine.html")
    assert (tmp_path / "mine.json").read_text(encoding="utf-8") == content
    assert not (tmp_path / "mine.html").exists()


def test_an_earlier_audit_is_replaced(command, tmp_path):
    (tmp_path / "audit.json").write_text('{"format_version": 1, "data": null, "stress_test": {}}', encoding="utf-8")
    command()
    assert read_json(tmp_path / "audit.json")["data"]["models"][0]["name"] == "model"


@pytest.mark.parametrize("output", ["taken.html", "comments.csv/page.html", "x" * 300 + ".html"])
def test_a_path_that_cannot_be_written_is_named_before_a_model_is_opened(command, tmp_path, output):
    (tmp_path / "taken.html").mkdir()
    with pytest.raises(OhaeError) as raised:
        command("--also", "no-such-model", "--output", output)
    assert str(raised.value).startswith(f"cannot write {Path(output)}: ")


def test_a_benchmark_with_no_header_and_several_labels_in_a_cell(command, tmp_path, capsys):
    (tmp_path / "bench.txt").write_text(f"좋은 날씨\t8\n동네 {INSULT}\t0,3\n저 {INSULT}\t3\n", encoding="utf-8")
    layout = "--data bench.txt --no-header --label-separator , --not-hate-value 8 --other-labels hate"
    command(*layout.split(), "--category-column", "2", "--language", "ko")
    categories = read_json(tmp_path / "audit.json")["data"]["models"][0]["categories"]
    assert {name: found["recall"]["rows"] for name, found in categories.items()} == {"3": 2, "0": 1, "8": 0}
    assert capsys.readouterr().out.startswith("model 모델은 무해한 댓글의 0%를 오탐하고")
    assert '<html lang="ko">' in (tmp_path / "audit.html").read_text(encoding="utf-8")


def test_the_packaged_model_is_audited_if_none_is_named(command, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(loading, "PACKAGED_FOLDER", tmp_path / "model")
    app(["audit", "--data", "comments.csv"], standalone_mode=False)
    assert capsys.readouterr().out.startswith("packaged flags 25% of your harmless comments")


@pytest.mark.parametrize(("language", "heading", "hate"), [("en", "verdict", "hate"), ("ko", "판정", "혐오")])
def test_a_corrected_sheet_is_audited_on_its_rows_that_have_a_verdict(command, tmp_path, language, heading, hate):
    (tmp_path / "day.txt").write_text(f"좋은 날씨\n못 본 글\n동네 {INSULT}\n", encoding="utf-8")
    app(["predict", "model", "day.txt", "--output", "sheet.csv", "--language", language], standalone_mode=False)
    rows = list(csv.DictReader((tmp_path / "sheet.csv").read_text(encoding="utf-8-sig").splitlines()))

    def correct(*verdicts):
        with (tmp_path / "sheet.csv").open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(row | {heading: verdict} for row, verdict in zip(rows, verdicts, strict=True))

    correct("0", "", hate)
    command("--data", "sheet.csv")
    (model,) = read_json(tmp_path / "audit.json")["data"]["models"]
    assert [(model[rate]["count"], model[rate]["rows"]) for rate in ("fpr", "recall")] == [(0, 1), (1, 1)]
    correct("", "", hate)
    with pytest.raises(OhaeError, match="every verdict is of one class"):
        command("--data", "sheet.csv")
