import csv
import io
import json
import subprocess
import sys
import tracemalloc
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from ohae.corpora.tables import read_table
from ohae.errors import OhaeError

TEXTS = ["비가 오네요, 조금", '그는 "안녕" 했다', "0030", "NA", "첫째 줄\n둘째; 줄", "   들여쓰기", ""]
TABLE = [["text", "label"], *([text, str(index)] for index, text in enumerate(TEXTS))]


def delimited(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def save(path, rows):
    header, *body = rows
    if path.suffix == ".xlsx":
        workbook = Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(path)
    elif path.suffix == ".parquet":
        pq.write_table(pa.table(dict(zip(header, zip(*body, strict=True), strict=True))), path)
    elif path.suffix == ".jsonl":
        path.write_bytes("".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in body).encode())
    else:
        path.write_bytes(delimited(rows, delimiter="," if path.suffix == ".csv" else "\t").encode())
    return path


def cells(path, columns=("text", "label"), **options):
    return [list(row.cells.values()) for row in read_table(path, columns, **options)]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "txt", "jsonl", "parquet", "xlsx"])
def test_every_format_gives_the_same_text(tmp_path, suffix):
    path = save(tmp_path / f"a.{suffix}", [[" Text ", "LABEL"], *TABLE[1:]])
    assert cells(path) == TABLE[1:]
    assert cells(path, ["text"]) == [[text] for text in TEXTS]


@pytest.mark.parametrize("suffix", ["jsonl", "parquet", "xlsx"])
def test_typed_cells_become_text(tmp_path, suffix):
    path = save(tmp_path / f"a.{suffix}", [["a", "b", "c", "d"], [30, True, 0.5, None]])
    assert cells(path, "abcd") == [["30", "true", "0.5", ""]]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    rows=st.lists(st.tuples(st.text("가똠 a0,;|\"'\n=\\", max_size=8), st.sampled_from("01")), max_size=6),
    title=st.sampled_from([[], [["댓글 모음, 3월"], []], [["Text"]], [["3월\n보고", ""]]]),
    delimiter=st.sampled_from(",;\t|"),
    lineterminator=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encodings=st.sampled_from([("utf-8", "utf-8"), ("utf-8-sig", "utf-8"), ("cp949", "cp949"), ("utf-16", "utf-16")]),
    gap=st.sampled_from([[], [[]], [["", ""]]]),
)
def test_however_it_is_saved_a_table_reads_back(
    tmp_path_factory, rows, title, delimiter, lineterminator, quoting, encodings, gap
):
    sheet = [*title, ["text", "Label "], *(line for row in rows for line in [*gap, list(row)])]
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    content = delimited(sheet, delimiter=delimiter, lineterminator=lineterminator, quoting=quoting)
    path.write_bytes(content.encode(encodings[0]))
    read = list(read_table(path, ["text", "label"], encoding=encodings[1]))
    assert [tuple(row.cells.values()) for row in read] == rows
    assert [tuple(sheet[row.number - 1]) for row in read] == rows


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", '하나, 둘\r\n\r\n"셋\u2028넷\x00끝', ["하나, 둘", "", '"셋\u2028넷\x00끝']),
        ("a.csv", 'text\n하나, 둘\n\n""\n"셋; 넷"\n', ["하나, 둘", "", "셋; 넷"]),
        ("a.csv", 'id, text\n1, "하나, 둘"\n', ["하나, 둘"]),
        ("a.tsv", 'text\tid\n"열린 인용\t1\n"안녕" 했다\t2\n끝\t3\n', ['"열린 인용', '"안녕" 했다', "끝"]),
        ("a.jsonl", '{"text": "\\ud83d"}\n\n{"text": 1.50}\n', ["\ud83d", "1.50"]),
    ],
)
def test_typed_files(tmp_path, name, content, expected):
    (tmp_path / name).write_bytes(content.encode())
    assert cells(tmp_path / name, ["text"]) == [[text] for text in expected]


ERRORS = {
    r"row 2: no column named 'label'; found 'text', '분류'": ("a.csv", "제목\ntext,분류\n가,1\n"),
    r"row 1: 2 columns are named 'label'": ("a.csv", "text,label,label\n가,1,0\n"),
    r"row 3: more cells than the header's 2": ("a.csv", "text,label\n가,1\n가,나,0\n"),
    r"row 2: a quotation mark does not close": ("a.csv", 'text,label\n"가,1\n나,0\n'),
    r"row 2: a quotation mark joins 2 whole rows": ("a.tsv", 'text\tlabel\n"가\t1\n나"\t0\n'),
    r"not UTF-8 text: set `encoding`": ("a.csv", "text,label\n가,1\n".encode("cp949")),
    r"the table is empty": ("a.csv", "\n"),
    r"row 2: no column named 'label'": ("a.jsonl", '{"text": "가", "label": 1}\n{"text": "나"}\n'),
    r"row 1: JSON Lines has one whole JSON object": ("a.jsonl", "[" * 100_000),
    r"row 2: 'text' has 1,000,001 characters": ("a.tsv", "text\tlabel\n" + "a" * 1_000_001 + "\t1\n"),
    r"row 2: a cell is longer than the limit": ("a.csv", "text,label\n" + "a" * 1_100_000 + ",1\n"),
    r"not an xlsx workbook": ("a.xlsx", "text,label\n"),
    r"not a Parquet file": ("a.parquet", "text,label\n"),
    r"cannot read .xls files": ("a.xls", ""),
}


@pytest.mark.parametrize("message", ERRORS)
def test_errors_name_the_file_the_row_and_the_cause(tmp_path, message):
    name, content = ERRORS[message]
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(OhaeError, match=f"{name}[,:] {message}"):
        cells(tmp_path / name)


def test_a_workbook_is_read_as_excel_shows_it(tmp_path):
    workbook = Workbook()
    workbook.active.append(["읽어 보세요"])
    sheet = workbook.create_sheet("3월")
    for row in [["댓글"], [], ["text", "label", "sum"], [30, 1, "=1+1"], [], ["가_x000D_\n나", 0, "#N/A"]]:
        sheet.append(row)
    sheet["A4"].number_format = "0000"
    workbook.save(path := tmp_path / "a.xlsx")
    assert [(row.number, row.cells["text"]) for row in read_table(path)] == [(4, "0030"), (6, "가\n나")]
    with pytest.raises(OhaeError, match="row 4: 'sum' is a formula with no saved result"):
        cells(path, ["sum"])

    workbook.copy_worksheet(sheet).title = "4월"
    workbook.save(path)
    assert len(cells(path, sheet="4월")) == 2
    with pytest.raises(OhaeError, match=r"'3월', '4월' all have these columns: name one with `sheet`"):
        cells(path)
    with pytest.raises(OhaeError, match=r"no sheet named '5월'; found .*'3월'"):
        cells(path, sheet="5월")


def test_a_formula_gives_its_saved_result(tmp_path):
    source = save(tmp_path / "a.xlsx", [["text", "label"], ["가", 0], ["나", "=0+1"]])
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():
            content = old.read(name)
            for no_result in (b"<v/>", b"<v />", b"<v></v>"):
                content = content.replace(no_result, b"<v>1</v>")
            new.writestr(name, content)
    assert cells(tmp_path / "b.xlsx") == [["가", "0"], ["나", "1"]]


def test_a_workbook_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("ohae.corpora.tables.workbook.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(OhaeError, match="over the limit of 1,000"):
        cells(save(tmp_path / "a.xlsx", TABLE))


@pytest.mark.parametrize(("suffix", "format"), [("csv", None), ("jsonl", None), ("xlsx", "xlsx")])
def test_a_pipe_is_read_without_importing_other_formats(tmp_path, suffix, format):
    script = (
        "import json, sys; from ohae.corpora.tables import *\n"
        f"print(json.dumps([row.cells['text'] for row in read_table(STANDARD_INPUT, format={format!r})]))\n"
        f"assert 'pyarrow' not in sys.modules and ('openpyxl' in sys.modules) == {suffix == 'xlsx'}"
    )
    content = save(tmp_path / f"a.{suffix}", TABLE).read_bytes()
    done = subprocess.run([sys.executable, "-c", script], input=content, capture_output=True, check=True)
    assert json.loads(done.stdout) == TEXTS


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_memory_does_not_grow_with_the_rows(tmp_path, suffix):
    def peak(count):
        path = save(tmp_path / f"a.{suffix}", [["text"], *([f"댓글 {index:06}"] for index in range(count))])
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_table(path)) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(2_000) * 2 + 300_000 > peak(12_000)
