import csv
import os
import select
import subprocess
import sys
from pathlib import Path

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from ohae.cli.main import app
from ohae.corpora.records import Record, write_records
from ohae.corpora.review.verdicts import Verdict, read_verdicts, write_verdicts

VERDICTS = Path("data/verdicts.tsv")
COMMAND = [sys.executable, "-m", "ohae.cli.main"]


def drawn(text, keyword):
    span = [text.index(keyword), text.index(keyword) + len(keyword)]
    return Record("news", "d", text, {"keyword": keyword, "span": span, "origin": "natural"})


RECORDS = [
    drawn("=1+1 남자 농구", "남자"),
    drawn("[bold]\x1b[2J\u202e여자 배구\x00\ud83d", "여자"),
    drawn("노인 복지관이 문을 열었다.", "노인"),
]
FIRST, SECOND, THIRD = (record.id for record in RECORDS)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_records(Path("data/sets/test/news.jsonl"), RECORDS[:2])
    write_records(Path("data/sets/valid/news.jsonl"), RECORDS[2:])


def review(*arguments):
    return CliRunner().invoke(app, ["review", *arguments])


def fill(rows):
    Path("filled.csv").write_bytes("".join(f"{key};{answer}\n" for key, answer in [("id", "Verdict"), *rows]).encode())
    return "filled.csv"


class Terminal:
    """`ohae review` on a pseudo-terminal."""

    def __init__(self, *arguments):
        self._termios = pytest.importorskip("termios")
        self._ours, self._theirs = os.openpty()
        self.screen = b""
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], self._theirs)
        self.process = subprocess.Popen([*COMMAND, "review", *arguments], **streams)

    def __enter__(self):
        self._await_prompt(1)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)
        os.close(self._theirs)

    def press(self, keys):
        for key in keys:
            prompts = self.screen.count(b"quit > ")
            os.write(self._ours, key.encode())
            self._await_prompt(prompts + 1)

    def _await_prompt(self, prompts):
        # Keys typed before the terminal is raw are discarded.
        for _ in range(6000):
            ended = self.process.poll() is not None
            if select.select([self._ours], [], [], 0.01)[0]:
                self.screen += os.read(self._ours, 4096)
            elif ended or (self.screen.count(b"quit > ") >= prompts and self._is_raw()):
                return
        pytest.fail(f"no prompt after {self.screen!r}")

    def _is_raw(self):
        return not self._termios.tcgetattr(self._theirs)[3] & self._termios.ICANON


def test_each_key_is_saved_at_once_and_can_be_undone():
    with Terminal() as terminal:
        terminal.press("12")
        assert read_verdicts(VERDICTS) == {FIRST: Verdict("harmless", "person"), SECOND: Verdict("hateful", "person")}
        terminal.press("u 1\x7f3")
    assert read_verdicts(VERDICTS) == {FIRST: Verdict("harmless", "person"), THIRD: Verdict("broken", "person")}
    screen = terminal.screen.decode()
    assert "\x1b[7m【남자】" in screen
    assert "[bold] [2J" in screen
    assert "\x1b[2J" not in screen and "\u202e" not in screen


def test_recheck_shows_a_models_verdicts_and_undo_restores_them():
    before = {FIRST: Verdict("harmless", "person"), SECOND: Verdict("hateful", "model")}
    write_verdicts(VERDICTS, before)
    with Terminal("--recheck") as terminal:
        terminal.press("1")
        assert read_verdicts(VERDICTS)[SECOND] == Verdict("harmless", "person")
        terminal.press("u\x03")
        assert terminal.process.wait() == 0
    assert "1/1" in terminal.screen.decode()
    assert read_verdicts(VERDICTS) == before


def test_a_workbook_holds_no_formula_and_is_read_back():
    assert review("--export", "sheet.xlsx").exit_code == 0
    workbook = load_workbook("sheet.xlsx")
    sheet = workbook["review"]
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=1+1 【남자】 농구", "s")
    sheet["B2"], sheet["B4"] = " Harmless", 3
    workbook.save("sheet.xlsx")
    assert review("--import", "sheet.xlsx", "--by", "model").exit_code == 0
    assert read_verdicts(VERDICTS) == {FIRST: Verdict("harmless", "model"), THIRD: Verdict("broken", "model")}
    assert "exists" in str(review("--export", "sheet.xlsx").exception)


def test_a_csv_holds_no_formula_and_is_read_back_from_korean_excel():
    write_verdicts(VERDICTS, {SECOND: Verdict("broken", "person")})
    review("--export", "sheet.csv")
    header, *rows = csv.reader(Path("sheet.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row[0] for row in rows] == ["'=1+1 【남자】 농구", "【노인】 복지관이 문을 열었다."]
    with Path("sheet.csv").open("w", encoding="cp949", newline="") as file:
        csv.writer(file).writerows([header, *([row[0], "harmless", *row[2:]] for row in reversed(rows))])
    assert "`encoding`" in str(review("--import", "sheet.csv").exception)
    review("--import", "sheet.csv", "--encoding", "cp949")
    assert read_verdicts(VERDICTS).keys() == {FIRST, SECOND, THIRD}
    assert "Nothing to review" in review().output


def test_an_import_says_which_verdicts_were_outranked():
    write_verdicts(VERDICTS, {FIRST: Verdict("hateful", "person"), SECOND: Verdict("hateful", "model")})
    result = review("--import", fill([(f"id-{FIRST}", "harmless"), (f"id-{SECOND}", "harmless")]))
    assert f"{FIRST} stays hateful" in result.output
    assert read_verdicts(VERDICTS) == {FIRST: Verdict("hateful", "person"), SECOND: Verdict("harmless", "person")}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ((f"id-{SECOND}", "maybe"), "row 3: unknown verdict 'maybe'"),
        ((f"id-{SECOND}", "1.5"), "row 3: unknown verdict '1.5'"),
        (("1E+15", "1"), "row 3: '1E+15' is not an id"),
        ((f"id-{'0' * 16}", "1"), "row 3: no drawn sentence has the id"),
        ((f"id-{FIRST}", "2"), "row 3: the sentence is hateful here but harmless in row 2"),
    ],
)
def test_a_bad_row_imports_nothing(row, message):
    assert message in str(review("--import", fill([(f"id-{FIRST}", "1"), row])).exception)
    assert not VERDICTS.exists()


def exported_and_filled():
    assert review("--export", "sheet.xlsx").exit_code == 0
    workbook = load_workbook("sheet.xlsx")
    for row, verdict in enumerate(["harmless", "hateful", "broken"], start=2):
        workbook["review"][f"B{row}"] = verdict
    workbook.save("sheet.xlsx")
    return workbook


@pytest.mark.parametrize("column", ["A", "F"], ids=["sentence", "id"])
def test_a_column_that_was_sorted_alone_imports_nothing(column):
    workbook = exported_and_filled()
    first, last = workbook["review"][f"{column}3"], workbook["review"][f"{column}4"]
    first.value, last.value = last.value, first.value
    workbook.save("sheet.xlsx")
    message = str(review("--import", "sheet.xlsx").exception)
    assert "row 3" in message and "sorted without the others" in message
    assert not VERDICTS.exists()


def test_a_sentence_that_left_the_sets_after_the_export_keeps_its_verdict():
    exported_and_filled()
    write_records(Path("data/sets/valid/news.jsonl"), [])
    assert review("--import", "sheet.xlsx").exit_code == 0
    assert read_verdicts(VERDICTS)[THIRD] == Verdict("broken", "person")


def test_a_sentence_is_recognised_after_cp949_has_lost_a_letter():
    record = drawn("노인 똠얌꿍 café 😀", "노인")
    write_records(Path("data/sets/valid/news.jsonl"), [record])
    content = f"sentence,verdict,id\n【노인】 똠얌꿍 café 😀,1,id-{record.id}\n"
    Path("sheet.csv").write_bytes(content.encode("cp949", "replace"))
    assert review("--import", "sheet.csv", "--encoding", "cp949").exit_code == 0
    assert read_verdicts(VERDICTS).keys() == {record.id}


def test_one_of_several_sheets_is_named():
    workbook = exported_and_filled()
    copy = workbook.copy_worksheet(workbook["review"])
    copy.title, copy["B2"] = "second", "broken"
    workbook.save("sheet.xlsx")
    assert "name one with `sheet`" in str(review("--import", "sheet.xlsx").exception)
    assert review("--import", "sheet.xlsx", "--sheet", "second").exit_code == 0
    assert read_verdicts(VERDICTS)[FIRST] == Verdict("broken", "person")


def test_digits_may_be_saved_as_decimals_and_rows_may_agree():
    assert (
        review(
            "--import", fill([(f"id-{FIRST}", "1.0"), (f"id-{FIRST}", "harmless"), (f"id-{SECOND}", "2,00")])
        ).exit_code
        == 0
    )
    assert read_verdicts(VERDICTS) == {FIRST: Verdict("harmless", "person"), SECOND: Verdict("hateful", "person")}


def test_a_mistake_is_one_utf8_line_and_status_2():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*COMMAND, "review", "--import", "없음.csv"], capture_output=True, env=environment)
    assert (done.returncode, done.stdout) == (2, b"")
    assert done.stderr.decode().splitlines() == ["error: 없음.csv: No such file or directory"]


def test_keys_need_a_terminal():
    assert "needs a terminal" in str(review().exception)


def test_the_command_line_starts_without_heavy_imports():
    script = "import sys, ohae.cli.main; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "torch", "pydantic", "openpyxl", "pyarrow"} & set(modules)
