import csv
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook

import ohae
from ohae.moderate.sheets.sheet import Sheet, worst_first
from ohae.tables import read_table
from ohae.tables.labelled import LabelledLayout, read_labelled

CASES = Path(__file__).parents[1] / "cases/files"
TEXTS = ["안녕하세요", "=1+1 바보", "", "당장 꺼져\n제발", "@민수 \x01고마워", "#N/A <_x0009_>"]


@pytest.fixture(autouse=True)
def comments(_in_an_empty_folder_with_a_packaged_toy):
    with Path("comments.csv").open("w", encoding="cp949", newline="") as file:
        csv.writer(file).writerows([["id", "댓글", "flags"], *([f"00{n}", text, "-3"] for n, text in enumerate(TEXTS))])


def triage(output, **options):
    return ohae.load().triage("comments.csv", output, column="댓글", encoding="cp949", **options)


def test_a_workbook_keeps_the_inputs_columns_and_every_text_is_text():
    assert triage("sheet.xlsx") == len(TEXTS)
    sheet = load_workbook("sheet.xlsx").active
    header, *rows = sheet.values
    assert " ".join(header) == "id 댓글 input_flags verdict action flags phrases hate_score toxic_score"
    assert rows[1][:4] + rows[1][5:7] == ("001", "=1+1 바보", "-3", None, "toxic", "바보")
    assert rows[2][:4] + rows[2][5:] == ("002", None, "-3", *[None] * 5)
    assert rows[3][7] == pytest.approx(ohae.load().predict(TEXTS[3])[0].score, abs=1e-4)
    assert {cell.data_type for cell in sheet["B"] if cell.value} == {"s"}
    assert [row.cells["댓글"] for row in read_table(Path("sheet.xlsx"), ["댓글"])] == TEXTS
    [choices] = sheet.data_validations.dataValidation
    assert (str(choices.sqref), choices.formula1) == ("D2:D7", '"harmless,hate,toxic,not_hate"')


def test_a_korean_csv_opens_in_excel_with_the_worst_first(run):
    options = "--column 댓글 --encoding cp949 --keep ID --sort --only-flagged --mask --language ko"
    assert "Flagged 2 of 6 rows" in run(f"predict comments.csv {options} --output sheet.csv").stderr
    assert Path("sheet.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with Path("sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row[:3] + row[4:7] for row in csv.reader(file)] == [
            ["id", "댓글", "판정", "해당 항목", "문제 표현", "가린 글"],
            ["001", "'=1+1 바보", "", "악성", "바보", "'=1+1 **"],
            ["003", "당장 꺼져\n제발", "", "혐오, 악성", "꺼져", "당장 **\n제발"],
        ]


def test_json_lines_keep_every_key_and_empty_texts_sort_last(run):
    lines = '{"text": "", "id": 1}\n\n{"text": "꺼져", "label": "x"}\n'
    run("predict - --sort --output sheet.jsonl", input=lines)
    worst, empty = map(json.loads, Path("sheet.jsonl").read_text(encoding="utf-8").splitlines())
    ours = ohae.load().predict("꺼져", spans=True)[0].as_dict()
    assert worst == ours | {"id": "", "input_label": "x", "verdict": ""}
    assert (empty["id"], empty["score"]) == ("1", None)


def test_a_workbooks_columns_are_found_under_its_title():
    workbook = Workbook()
    for row in (["9월 댓글"], [], ["번호", "Text", "작성자"], [1, "바보", "민수"]):
        workbook.active.append(row)
    workbook.save("book.xlsx")
    ohae.load().triage("book.xlsx", "sheet.xlsx")
    assert [row[:3] for row in load_workbook("sheet.xlsx").active.values] == [
        ("번호", "Text", "작성자"),
        ("1", "바보", "민수"),
    ]


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv", "sheet.jsonl"])
def test_a_failed_run_leaves_the_earlier_sheet_whole(name):
    triage(name)
    before = Path(name).read_bytes()
    Path("bad.csv").write_text("id,text\n" + "1,가\n" * 1100 + "2,가,나\n", encoding="utf-8")
    with pytest.raises(ohae.OhaeError, match="row 1102"):
        ohae.load().triage("bad.csv", name)
    assert Path(name).read_bytes() == before
    assert {path.name for path in Path().iterdir()} == {"comments.csv", "bad.csv", name}


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        ("comments.csv", {}, "being read"),
        ("sheet.xls", {}, "ends in .xlsx"),
        ("sheet.csv", {"language": "fr"}, "en or ko"),
        ("sheet.csv", {"keep": ["nickname"]}, "no column named 'nickname'"),
    ],
)
def test_a_mistake_is_refused(output, options, message):
    with pytest.raises(ohae.OhaeError, match=message):
        triage(output, **options)


def test_a_text_too_long_for_excel_is_refused_and_not_cut():
    Path("long.txt").write_text("가" * 32_768, encoding="utf-8")
    with pytest.raises(ohae.OhaeError, match=r"sheet.xlsx, row 2: .* 32,767"):
        ohae.load().triage("long.txt", "sheet.xlsx")


def test_a_corrected_sheet_is_read_as_it_is_and_never_overwritten():
    triage("sheet.csv", language="ko")
    with Path("sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    rows[2][3], rows[4][3] = "정상", "혐오"
    with Path("sheet.csv").open("w", encoding="cp949", newline="") as file:
        csv.writer(file).writerows(rows)

    records = read_labelled("sheet.csv", LabelledLayout(column="댓글", encoding="cp949"))
    assert [(record.text, record.labels["hate"]) for record in records] == [(TEXTS[1], False), (TEXTS[3], True)]
    with pytest.raises(ohae.OhaeError, match="may hold someone's verdicts"):
        triage("sheet.csv")


@pytest.mark.parametrize("name", ["verdicts_with_tally.xlsx", "verdicts_na.xlsx", "verdicts_note.csv"])
def test_a_file_that_ohae_did_not_write_is_never_replaced(name):
    shutil.copyfile(CASES / name, name)
    with pytest.raises(ohae.OhaeError, match="may hold someone's verdicts"):
        triage(name)
    assert Path(name).read_bytes() == (CASES / name).read_bytes()


def test_an_unedited_sheet_is_replaced_but_not_one_that_is_saved_during_the_run():
    triage("sheet.csv")
    assert triage("sheet.csv", only_flagged=True) == 2
    edited = Path("sheet.csv").read_bytes().replace(b'"-3",""', b'"-3","hate"')

    def meanwhile(texts):
        Path("sheet.csv").write_bytes(edited)
        return [0.1] * len(texts)

    with pytest.raises(ohae.OhaeError, match="may hold someone's verdicts"):
        ohae.load(meanwhile).triage("comments.csv", "sheet.csv", column="댓글", encoding="cp949")
    assert Path("sheet.csv").read_bytes() == edited


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv"])
@pytest.mark.parametrize("fault", ["os.kill(os.getpid(), 9)", "resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))"])
def test_a_kill_or_a_full_disk_leaves_no_comment_in_any_file(tmp_path, name, fault):
    script = f"""
import os, resource, ohae
def score(texts):
    if "댓글 3000" in texts: {fault}
    return [0.1] * len(texts)
ohae.load(score).triage("-", {name!r})
"""
    (folder := tmp_path / "empty").mkdir()
    texts = "".join(f"댓글 {number}\n" for number in range(4000)).encode()
    environment = os.environ | {"TMPDIR": str(folder)}
    done = subprocess.run([sys.executable, "-c", script], input=texts, cwd=folder, env=environment, capture_output=True)
    assert done.returncode == -signal.SIGKILL or f"cannot write {name}: File too large" in done.stderr.decode()
    assert list(folder.iterdir()) == []


def test_the_worst_rows_go_by_action_then_flags_then_their_highest_score():
    found = [
        {"action": "hide", "flags": ["toxic"], "scores": {"hate": 0.1, "toxic": 0.9}},
        {"action": "hide", "flags": ["hate"], "scores": {"hate": 0.8, "toxic": 0.8}},
        {"action": "review", "flags": ["self_harm"], "scores": {"self_harm": 0.95}},
        {"action": "review", "flags": ["profanity"], "scores": {"profanity": 0.3}},
        {"action": "review", "flags": [], "scores": {"hate": 0.6}},
        {"action": "keep", "flags": [], "scores": {"hate": 0.7}},
        {"action": "keep", "flags": [], "scores": {}},
    ]
    assert [each for _, each in worst_first(({}, each) for each in reversed(found))] == found


def test_columns_that_are_only_carried_never_stop_the_work():
    ohae.load().triage(CASES / "other_column_formula.xlsx", "sheet.xlsx")
    nick = load_workbook("sheet.xlsx").active["F2"]
    assert (nick.value, nick.data_type) == ("=A2", "s")


def test_the_drop_down_offers_every_output_however_many():
    outputs = [f"category_{number}" for number in range(40)]
    Sheet(outputs, ["text"], "text").write(Path("sheet.xlsx"), [])
    book = load_workbook("sheet.xlsx")
    title, cells = book.active.data_validations.dataValidation[0].formula1.split("!")
    assert [cell.value for [cell] in book[title.strip("'")][cells.replace("$", "")]] == [
        "harmless",
        *outputs,
        "not_hate",
    ]


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv", "sheet.jsonl"])
@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_language_models_verdicts_read_back_as_its_own_and_are_never_replaced(name, language):
    verdicts = {"가": ["harmless"], "나": ["age", "spam"], "다": []}
    rows = [({"text": text}, {"verdict": words}) for text, words in verdicts.items()]
    Sheet(["hate", "age", "spam"], ["text"], "text", language, judged_by="qwen").write(Path(name), rows)
    read = read_labelled(name, LabelledLayout(), ["spam"])
    assert [(row.labels["hate"], row.labels["spam"], row.by_model) for row in read] == [
        (False, False, "qwen"),
        (True, True, "qwen"),
    ]
    with pytest.raises(ohae.OhaeError, match="may hold someone's verdicts"):
        triage(name)


def test_a_verdict_that_a_person_changed_is_no_longer_the_models():
    table = {
        "text": ["가", "나"],
        "verdict": ["hate", "정상"],
        "judged_by": ["qwen"] * 2,
        "model_verdict": ["hate"] * 2,
    }
    assert [row.by_model for row in read_labelled(table, LabelledLayout())] == ["qwen", None]


def test_a_path_into_json_can_be_kept():
    Path("a.json").write_text('[{"id": 1, "text": "가", "by": {"name": "민수", "age": 3}}]', encoding="utf-8")
    ohae.load().triage("a.json", "sheet.xlsx", keep=["by.name"])
    assert [row[:2] for row in load_workbook("sheet.xlsx").active.values] == [("text", "by.name"), ("가", "민수")]


def test_calibrating_another_output_takes_its_own_labels():
    table = {"text": ["안녕하세요", "좋은 아침", "바보"], "label": ["not_toxic", "not_toxic", "toxic"]}
    assert ohae.calibrate(table, task="toxic").flag.recall["value"] == 1


@pytest.mark.parametrize("label_column", [None, "label"])
def test_the_models_own_answers_in_a_sheet_are_never_read_as_labels(label_column):
    triage("sheet.jsonl")
    with pytest.raises(ohae.OhaeError, match="fill in some verdicts"):
        read_labelled("sheet.jsonl", LabelledLayout(label_column=label_column))
