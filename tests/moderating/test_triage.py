import csv
import json
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook

import ohae
from ohae.moderate.sheets.verdicts import read_labelled_or_corrected
from ohae.tables import read_table
from ohae.tables.labelled import LabelledLayout

TEXTS = ["안녕하세요", "=1+1 바보", "", "당장 꺼져\n제발", "@민수 \x01고마워", "#N/A"]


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
    assert header == ("id", "댓글", "input_flags", "verdict", "flags", "phrases", "hate_score", "toxic_score")
    assert rows[1][:6] == ("001", "=1+1 바보", "-3", None, "toxic", "바보")
    assert rows[2] == ("002", None, "-3", *[None] * 5)
    assert rows[3][6] == pytest.approx(ohae.load().predict(TEXTS[3])[0].score, abs=1e-4)
    assert {cell.data_type for cell in sheet["B"] if cell.value} == {"s"}
    assert [row.cells["댓글"] for row in read_table(Path("sheet.xlsx"), ["댓글"])] == TEXTS
    [choices] = sheet.data_validations.dataValidation
    assert (str(choices.sqref), choices.formula1) == ("D2:D7", '"hate,not_hate"')


def test_a_korean_csv_opens_in_excel_with_the_worst_first(run):
    options = "--column 댓글 --encoding cp949 --keep ID --sort --only-flagged --mask --language ko"
    assert "Flagged 2 of 6 rows" in run(f"predict comments.csv {options} --output sheet.csv").stderr
    assert Path("sheet.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with Path("sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row[:6] for row in csv.reader(file)] == [
            ["id", "댓글", "판정", "해당 항목", "문제 표현", "가린 글"],
            ["003", "당장 꺼져\n제발", "", "혐오, 악성", "꺼져", "당장 **\n제발"],
            ["001", "'=1+1 바보", "", "악성", "바보", "'=1+1 **"],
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
    with pytest.raises(ohae.OhaeError, match=r"row 2 .* 32,767"):
        ohae.load().triage("long.txt", "sheet.xlsx")


def test_a_corrected_sheet_is_read_as_it_is_and_never_overwritten():
    triage("sheet.csv", language="ko")
    with Path("sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    rows[2][3], rows[4][3] = "정상", "혐오"
    with Path("sheet.csv").open("w", encoding="cp949", newline="") as file:
        csv.writer(file).writerows(rows)

    records = read_labelled_or_corrected("sheet.csv", LabelledLayout(column="댓글", encoding="cp949"))
    assert [(record.text, record.labels["hate"]) for record in records] == [(TEXTS[1], False), (TEXTS[3], True)]
    with pytest.raises(ohae.OhaeError, match="holds someone's verdicts"):
        triage("sheet.csv")
