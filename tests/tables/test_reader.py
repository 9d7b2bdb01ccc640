import csv
import io
import json
import logging
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from ohae.errors import OhaeError
from ohae.tables import STANDARD_INPUT, Stream, TableError, list_columns, open_table, read_table

CASES = Path(__file__).parents[1] / "cases/files"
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
    elif path.suffix == ".json":
        path.write_bytes(json.dumps([dict(zip(header, row, strict=True)) for row in body], indent=1).encode())
    elif path.suffix == ".jsonl":
        path.write_bytes("".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in body).encode())
    else:
        path.write_bytes(delimited(rows, delimiter="," if path.suffix == ".csv" else "\t").encode())
    return path


def written(path, content):
    path.write_bytes(content.encode())
    return path


def rewritten(path, old, new):
    """The workbook with a part of its XML replaced."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return path


@pytest.fixture
def logged(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("ohae"), "propagate", True)
    return caplog


def cells(path, columns=("text", "label"), **options):
    return [list(row.cells.values()) for row in read_table(path, columns, **options)]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "txt", "json", "jsonl", "parquet", "xlsx"])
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
        ("a.csv", 'text\n하나, 둘\n\n""\n"셋; 넷"\n', ["하나, 둘", "", "", "셋; 넷"]),
        ("a.csv", 'id, text\n1, "하나, 둘"\n', ["하나, 둘"]),
        ("a.tsv", 'text\tid\n"열린 인용\t1\n"안녕" 했다\t2\n끝\t3\n', ['"열린 인용', '"안녕" 했다', "끝"]),
        ("a.jsonl", '{"text": "\\ud83d"}\n\n{"text": 1.50}\n', ["\ud83d", "1.50"]),
    ],
)
def test_typed_files(tmp_path, name, content, expected):
    (tmp_path / name).write_bytes(content.encode())
    assert cells(tmp_path / name, ["text"]) == [[text] for text in expected]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        # A title, or a text, that holds the column's name.
        ("a.csv", "text\n기사, text, 전부 별로\n나\n", ["기사, text, 전부 별로", "나"]),
        ("a.csv", "text\n기사;text\n", ["기사;text"]),
        ("a.csv", "text\n가\n기사,text,별로\n나,다,라\n", ["가", "기사,text,별로", "나,다,라"]),
        ("a.csv", "id;text\n1;가, text, 나, 다\n", ["가, text, 나, 다"]),
        ("a.csv", "text\nid,text\n1,가\n", ["가"]),
        ("a.csv", "text,\n,\nid,text\n1,가\n", ["가"]),
        ("a.csv", "3월 댓글,,4월 1일\nid,text,메모\n1,가,\n", ["가"]),
        ("a.csv", "작성자,민수\n\nid,text,메모\n1,가,\n", ["가"]),
        ("a.csv", "3월 댓글\n민수\n\ntext\n가\n", ["가"]),
        ("a.csv", "기간,봄\n\nid,text\n1,가\n", ["가"]),
        ("a.csv", "댓글 모음,2024-04-01\nid,text\n1,가\n", ["가"]),
        ("a.csv", "3월\ntext,2023,2024\n가,1,2\n", ["가"]),
        ("a.csv", "text,type\n가,text\n나,image\n", ["가", "나"]),
        # Separators that split nothing.
        ("a.csv", "id,text,\n1,가,\n2,나\n", ["가", "나"]),
        ("a.csv", "text,id\n가,1,\n나,2,\n", ["가", "나"]),
        ("a.csv", ",text\n0,가\n1,\n", ["가", ""]),
        # Quotation marks in TSV.
        ("a.tsv", 'text\tlabel\n"가\t1\n\n나\t0\n다"\t0\n', ['"가', "나", '다"']),
        ("a.tsv", 'id\ttext\n1\t"가\n2\t나"\n', ['"가', '나"']),
        ("a.tsv", 'id\ttitle\ttext\n1\t"제목\t본문"\n', ['본문"']),
        ("a.tsv", 'id\ttext\n1\t"가\t나"\n2\t"다\n라"\n', ["가\t나", "다\n라"]),
        ("a.tsv", 'text\n"가\n\n나\n다"\n"안녕" 했다\n', ['"가', "", "나", '다"', '"안녕" 했다']),
        # Joined exports.
        ("a.csv", 'id,text\n1,가\n\ufeff"ID","Text"\n2,text\n', ["가", "text"]),
        ("a.jsonl", '{"text": "가"}\n\ufeff{"text": "나", "n": 1, "n": 2}\n', ["가", "나"]),
        # A first row that is data, although it has a word among numbers.
        ("a.csv", "text,likes\n가,NA\n나,3\n다,4\n", ["가", "나", "다"]),
        # Tables and plain text in .txt files.
        ("a.txt", "3월 댓글\n\nid\ttext\n1\t가\n2\t나\n", ["가", "나"]),
        ("a.txt", "3월 댓글\nid,text\n1,가\n", ["가"]),
        ("a.txt", '{"text": "가"}\n', ["가"]),
        ("a.txt", "가\n이건, text, 아님\n나, 다\n", ["가", "이건, text, 아님", "나, 다"]),
        ("a.txt", "text\n가\n", ["text", "가"]),
        ("no_extension", "text\n가, 나\n\n다\n", ["가, 나", "", "다"]),
        ("no_extension", "제목\nid;text\n1;가\n", ["가"]),
        ("no_extension", "hello, text\n가\n", ["hello, text", "가"]),
    ],
)
def test_no_text_is_lost_cut_or_invented(tmp_path, name, content, expected):
    assert cells(written(tmp_path / name, content), ["text"]) == [[text] for text in expected]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,text,\n1,안녕, 너는 바보\n", "row 2: more cells than the header's 2, from ' 너는 바보'"),
        ("a.csv", "text,,\n안녕, 너는 바보\n", "row 2: more cells than the header's 1"),
        ("a.csv", "id,text,note\n1,가,\n2,안녕, 너는 바보,\n", "row 3: more cells than the header's 3"),
        ("a.csv", "id,text,memo\n2,안녕, 바보,\n", "row 2: more cells than the header's 3, from ' 바보'"),
        ("a.csv", "id,text,memo\n1,잘 가, 바보,\n2,안녕, 바보,\n", "row 2: more cells than the header's 3"),
        ("a.csv", "body\n가\ntext\n나\n", "row 1: no column named 'text'; found 'body'"),
        ("a.csv", ",kind,body\n0,text,가\n", "row 1: no column named 'text'; found 'kind', 'body'"),
        ("a.csv", "kind,body\n\ntext,가\n\nimage,나\n", "row 1: no column named 'text'; found 'kind', 'body'"),
        ("a.txt", "제목\t민수\nid\ttext\n1\t가\n", "row 1: no column named 'text'"),
        ("a.csv", "id,,body\n1,text,가\n", "row 1: no column named 'text'; found 'id', 'body'"),
        ("a.json", '{"a": [{"text": "가"}], "b": [{"text": "나"}]}', "found 'a.text', 'b.text'"),
        ("a.json", '[{"id": 1}, {"text": "나"}]', "row 1: no column named 'text'; found 'id'"),
        ("a.json", '[{"text": "가"}, {"text": "나"', "not JSON"),
        ("a.jsonl", '{"body": "가", "replies": [{"text": "나"}]}\n' * 2, "found 'body', 'replies.text'"),
        ("a.tsv", "text\n가\t나\n", "row 2: more cells than the header's 1"),
        ("a.csv", "text\n기사, text, 별로\n가, 나, 다\n", "row 2: either this row or row 1 may be the header"),
        ("a.csv", "text\n가\ntext\n나\n", "row 3: the header of row 1 appears again"),
        ("a.csv", "id,text\n1,가\ntext,id\n나,2\n", "row 3: the header of row 1 appears again"),
        ("a.csv", "3월\ntext,id\n가,1\n4월\ntext,id\n", "row 5: the header of row 2 appears again"),
        ("a.csv", "text, 봄\nid,text\n1,가\n", "row 2: either this row or row 1 may be the header"),
        ("a.json", '{"text":{"0":"가","1":"나"}}', "row 1: 'text' holds many values.*orient='records'"),
        ("a.json", '{"text":["가","나"]}', "row 1: 'text' holds many values"),
        ("a.json", '{"0":{"text":"가"}}', "no column named 'text'; found '0.text'"),
    ],
)
def test_what_could_be_misread_is_refused_by_row(tmp_path, name, content, message):
    with pytest.raises(OhaeError, match=message):
        cells(written(tmp_path / name, content), ["text"])


@pytest.mark.parametrize(
    ("name", "content", "warning"),
    [
        (
            "a.csv",
            'text,label\n가,1\n"나,1\n다,0\n라",0\n',
            "look like whole rows, so check its quotation marks: row 3",
        ),
        ("a.csv", 'text\n"가\n나"\n', "look like whole rows, so check its quotation marks: row 2"),
        ("a.tsv", 'text\n"가\n나"\n', "CSV keeps it whole: row 2"),
        ("a.jsonl", '{"text": "가", "text": "나"}\n', "so it is taken as empty: row 1"),
        ("a.csv", "id,text\n1,첫째 줄\n둘째 줄\n", "check for a line break in a text: row 3"),
        ("a.csv", "id,text\n" + "1\n" * 12, "row 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 and 2 more"),
        ("a.csv", 'text,label\n"첫째 줄\n둘째, 줄",1\n\n', None),
    ],
)
def test_a_doubtful_row_is_named_in_a_warning(tmp_path, logged, name, content, warning):
    cells(written(tmp_path / name, content), ["text"])
    assert [message.endswith(warning) for message in logged.messages] == ([True] if warning else [])


def test_labels_may_mix_words_and_numbers_from_the_first_row(tmp_path):
    assert len(cells(written(tmp_path / "a.csv", "text,label\n가,혐오\n나,0\n다,1\n라,0\n"))) == 4


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
def test_a_blank_row_of_a_one_column_table_keeps_its_place(tmp_path, suffix):
    path = save(tmp_path / f"a.{suffix}", [["text"], [None], ["가"], [None], [None], ["나"]])
    assert cells(path, ["text"]) == [[""], ["가"], [""], [""], ["나"]]


def test_a_workbook_skips_a_repeated_header(tmp_path):
    assert cells(save(tmp_path / "a.xlsx", TABLE + TABLE)) == TABLE[1:] * 2


def test_unused_columns_of_a_workbook_are_never_visited(tmp_path, monkeypatch):
    workbook = Workbook()
    for column, row, value in [("A", 1, "id"), ("XFD", 1, "text"), ("XFD", 2, "가"), ("A", 3, 2), ("C", 3, "메모")]:
        workbook.active[f"{column}{row}"] = value
    workbook.save(path := tmp_path / "a.xlsx")
    visited = []
    monkeypatch.setattr("ohae.tables.workbook._value", lambda cell, _: visited.append(cell) or cell.value)
    assert cells(path, ["text", "id"]) == [["가", ""], ["", "2"]]
    assert len(visited) == 5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'<row r="2"', b'<row r="2000000000"', "goes past Excel's limit of 1,048,576 rows"),
        (b"schemas.openxmlformats.org/spreadsheetml/2006/main", b"purl.oclc.org/ooxml/spreadsheetml/main", "Strict"),
    ],
)
def test_a_workbook_that_cannot_be_read_names_the_cause(tmp_path, old, new, message):
    with pytest.raises(OhaeError, match=message):
        cells(rewritten(save(tmp_path / "a.xlsx", [["text"], ["가"]]), old, new), ["text"])


def test_a_huge_cell_is_refused_without_being_held(tmp_path):
    path = rewritten(save(tmp_path / "a.xlsx", [["text"], ["huge"]]), b"huge", b"a" * 30_000_000)
    tracemalloc.start()
    try:
        with pytest.raises(OhaeError, match="a cell is longer than the limit of 1,000,000 characters"):
            cells(path, ["text"])
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("when", [pa.array([2**60], pa.timestamp("ms")), pa.array([0], pa.timestamp("ms", "No/Where"))])
def test_a_parquet_value_that_python_lacks_is_refused_only_where_it_is_needed(tmp_path, when):
    pq.write_table(pa.table({"text": ["가"], "when": when, "list": [["가", "나"]]}), path := tmp_path / "a.parquet")
    assert cells(path, ["text"], carried=["when", "list"]) == [["가", str(when.type), '["가", "나"]']]
    with pytest.raises(OhaeError, match="row 1: 'when' holds 'timestamp"):
        cells(path, ["text", "when"])
    with pytest.raises(OhaeError, match="row 1: 'list' holds many values"):
        cells(path, ["list"])


@pytest.mark.parametrize("indent", [None, 1])
def test_a_documents_other_lists_are_not_carried_on_every_row(tmp_path, indent):
    video = {"formats": [{"url": "a" * 40_000}], "comments": [{"text": "가"}, {"text": "나", "likes": 3}]}
    with open_table(written(tmp_path / "a.json", json.dumps(video, indent=indent)), ["comments.text"]) as table:
        assert table.columns == ["comments.text", "comments.likes"]
        rows = [(row.number, *row.cells.values()) for row in table.rows(["comments.text"], table.columns)]
    assert rows == [(1, "가", ""), (2, "나", "3")]


def test_closed_standard_input_is_refused(monkeypatch):
    closed = io.TextIOWrapper(io.BytesIO(), "utf-8")
    closed.close()
    for stream in (None, closed):
        monkeypatch.setattr(sys, "stdin", stream)
        with pytest.raises(OhaeError, match="standard input: is closed"):
            cells(STANDARD_INPUT)


ERRORS = {
    r"row 2: no column named 'label'; found 'text', '분류'": ("a.csv", "제목\ntext,분류\n가,1\n"),
    r"row 1: 2 columns are named 'label'": ("a.csv", "text,label,label\n가,1,0\n"),
    r"row 3: more cells than the header's 2": ("a.csv", "text,label\n가,1\n가,나,0\n"),
    r"row 2: a quotation mark does not close": ("a.csv", 'text,label\n"가,1\n나,0\n'),
    r"not UTF-8 text: set `encoding`": ("a.csv", "text,label\n가,1\n".encode("cp949")),
    r"the table is empty": ("a.csv", "\n"),
    r"row 2: no column named 'label'": ("a.jsonl", '{"text": "가", "label": 1}\n{"text": "나"}\n'),
    r"not JSON": ("a.jsonl", "[" * 100_000),
    r"row 2: a cell is longer than the limit of 1,000,000": ("a.tsv", "text\tlabel\n" + "a" * 1_000_001 + "\t1\n"),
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
    with pytest.raises(OhaeError, match=r"row 4: 'sum' holds '=1\+1', which cannot be read"):
        cells(path, ["text", "sum"])
    assert [row.cells["sum"] for row in read_table(path, carried=["sum"])] == ["=1+1", "#N/A"]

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
    monkeypatch.setattr("ohae.tables.workbook.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(OhaeError, match="over the limit of 1,000"):
        cells(save(tmp_path / "a.xlsx", TABLE))


@pytest.mark.parametrize(("suffix", "format"), [("csv", None), ("jsonl", None), ("xlsx", "xlsx")])
def test_a_pipe_is_read_without_importing_other_formats(tmp_path, suffix, format):
    script = (
        "import json, sys; from ohae.tables import *\n"
        f"print(json.dumps([row.cells['text'] for row in read_table(STANDARD_INPUT, format={format!r})]))\n"
        f"assert 'pyarrow' not in sys.modules and ('openpyxl' in sys.modules) == {suffix == 'xlsx'}"
    )
    content = save(tmp_path / f"a.{suffix}", TABLE).read_bytes()
    done = subprocess.run([sys.executable, "-c", script], input=content, capture_output=True, check=True)
    assert json.loads(done.stdout) == TEXTS


@pytest.mark.parametrize("suffix", ["csv", "json", "jsonl", "parquet"])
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


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("comments_array.json", "text"),
        ("comments_wrapped.json", "comments.text"),
        ("nested_field.jsonl", "snippet.textOriginal"),
    ],
)
def test_what_comment_downloaders_write_is_read(name, column):
    texts = [text for [text] in cells(CASES / name, [column])]
    assert (len(texts), texts[0], texts[2]) == (3, "영상 잘 봤습니다", "다음 편도 기다릴게요")


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("pages", [1, 2])
def test_each_object_of_a_list_on_the_path_is_a_row(tmp_path, indent, pages):
    items = [
        {"id": n, "by": {"name": "민수"}, "replies": [{"body": {"text": f"{n}-{k}"}} for k in range(n)]}
        for n in (0, 2, 1)
    ]
    page = json.dumps({"formats": [{"id": "x"}], "data": {"items": items}}, indent=indent) + "\n"
    path, column = written(tmp_path / "a.json", page * pages), "data.items.replies.body.text"
    expected = [["2-0", "2", "민수"], ["2-1", "2", "민수"], ["1-0", "1", "민수"]]
    assert cells(path, [column, "data.items.id", "data.items.by.name"]) == expected * pages
    with open_table(path, [column]) as table:
        assert table.columns[-3:] == ["data.items.id", "data.items.by", column]


@pytest.mark.parametrize(
    ("name", "column", "code", "details"),
    [
        ("column_name_in_a_cell.csv", "댓글", "no_column", {"column": "댓글", "columns": ["번호", "구분", "내용"]}),
        ("pandas_index.csv", "text", "no_column", {"column": "text", "columns": ["Comments"]}),
        ("nested_field.jsonl", "text", "no_column", {"column": "text", "columns": ["id", "snippet.textOriginal"]}),
        ("two_sheets.xlsx", "댓글", "several_sheets", {"sheets": ["1월", "2월"]}),
    ],
)
def test_an_error_has_a_code_and_what_was_found(name, column, code, details):
    with pytest.raises(TableError) as caught:
        cells(Stream(name, io.BytesIO((CASES / name).read_bytes())), [column])
    assert (caught.value.file, caught.value.code, caught.value.details) == (name, code, details)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("two_sheets.xlsx", {"1월": ["번호", "댓글"], "2월": ["번호", "댓글"]}),
        ("pandas_index.csv", {None: ["Comments"]}),
        ("comments_wrapped.json", {None: ["comments.cid", "comments.author", "comments.text", "comments.votes"]}),
        ("nested_field.jsonl", {None: ["id", "snippet.textOriginal"]}),
    ],
)
def test_sheets_and_columns_are_listed(name, expected):
    assert list_columns(CASES / name) == expected


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_text_that_excel_lost_keeps_its_place_and_is_reported(tmp_path, suffix):
    path = save(tmp_path / f"a.{suffix}", [["text", "a", "a"], ["가", 1, 2], ["#NAME?", 3, 4], ["나", 5, 6]])
    with open_table(path) as table:
        rows = [list(row.cells.values()) for row in table.rows(["text"], table.columns)]
    assert (table.columns, rows) == (["text", "a", "a (2)"], [["가", "1", "2"], ["", "3", "4"], ["나", "5", "6"]])
    assert table.warnings["lost_text"].rows == [3]
