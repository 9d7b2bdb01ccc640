"""`ohae audit`"""

import pytest

from ohae.cli.main import app
from ohae.errors import OhaeError
from ohae.files import read_json
from support.tiny import INSULT, tiny_ngram


@pytest.fixture
def command(tmp_path, monkeypatch, table):
    monkeypatch.chdir(tmp_path)
    tiny_ngram(tmp_path / "model")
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
        (["--output", "page.json"], "ends in .html"),
        (["--data", "audit.json"], "would overwrite audit.json"),
    ],
)
def test_mistakes_are_named(command, options, message):
    with pytest.raises(OhaeError, match=message):
        command(*options)
