"""A user's labelled table, as a file or a data frame."""

import pandas as pd
import pyarrow as pa
import pytest
from openpyxl import Workbook

from ohae.errors import OhaeError
from ohae.tables.labelled import LabelledLayout, read_labelled

ROWS = [("안녕, 친구", False), ("미워", True)]
COLUMNS = {"Text": ["안녕, 친구", None, "미워"], "label": [0, None, 1]}


def read(table, **layout):
    return [(record.text, record.labels["hate"]) for record in read_labelled(table, LabelledLayout(**layout))]


@pytest.mark.parametrize(
    "frame",
    [COLUMNS, pd.DataFrame(COLUMNS), pd.DataFrame(COLUMNS, index=[7, 7, 2]).convert_dtypes(), pa.table(COLUMNS)],
    ids=["dict", "pandas", "pandas with NA", "arrow"],
)
def test_a_data_frame_reads_as_its_file_would(frame):
    assert read(frame) == read(frame, header=False) == ROWS


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", '"안녕, 친구",0\n\n미워,1\n'),
        ("a.csv", "안녕, 친구;0\n미워;1\n"),
        ("a.tsv", "안녕, 친구\t0\n미워\t1\n"),
        ("a.txt", "안녕, 친구|0\n미워|1\n"),
    ],
)
def test_a_file_without_a_header_keeps_its_first_row(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    assert read(tmp_path / name, header=False) == ROWS


def test_a_workbooks_columns_count_from_a(tmp_path):
    book = Workbook()
    for row in ([None, 0, "안녕, 친구"], ["메모", 1, "미워"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx", header=False, column=3, label_column=2) == ROWS


@pytest.mark.parametrize(
    ("labels", "layout"),
    [
        (["8", "0, 3"], {"label_separator": ",", "not_hate_values": [8], "other_labels": "hate"}),
        ([[8], [8, 1]], {"not_hate_values": 8, "other_labels": "hate"}),
        (["1/3", "0/3"], {"label_separator": "/", "hate_values": ["0"], "other_labels": "not_hate"}),
        (["clean", "Offensive"], {"not_hate_values": "clean", "other_labels": "hate"}),
    ],
)
def test_a_row_is_hate_if_any_of_its_labels_is(labels, layout):
    assert read(pd.DataFrame({"text": ["안녕, 친구", "미워"], "label": labels}), **layout) == ROWS


@pytest.mark.parametrize(
    ("table", "layout", "message"),
    [
        ({"text": ["가", "나"], "label": ["0", "1,3"]}, {"other_labels": "not_hate"}, "row 2: .* several labels"),
        ({"text": ["가", "나"], "label": [0, None]}, {"other_labels": "hate"}, "row 2: 'label' is empty"),
        ({"text": ["가", ""], "label": [0, 1]}, {}, "row 2: 'text' is empty"),
        ({"text": ["가", "나"], "label": [0, 0]}, {}, "only one class"),
        ({"text": ["가", "나"], "label": [0]}, {}, "differ in length"),
        ({"text": "가나", "label": [0, 1]}, {}, "must be a list"),
        ({"글": ["가"], "label": [0]}, {}, "no column named 'text'; found '글', 'label'"),
        (COLUMNS, {"other_labels": "spam"}, "must mean hate or not_hate"),
        ([("가", 0)], {}, "not a list"),
    ],
)
def test_mistakes_are_named(table, layout, message):
    with pytest.raises(OhaeError, match=message):
        read(table, **layout)


def test_repeated_and_contradictory_rows_are_kept_and_named(caplog):
    assert len(read({"text": ["가", "나", "가", "나"], "label": [0, 1, 0, 0]})) == 4
    assert caplog.messages == [
        "the data frame: repeats an earlier text: row 3",
        "the data frame: repeats an earlier text, with the opposite label: row 4",
    ]


@pytest.mark.parametrize(
    ("content", "layout", "message"),
    [
        ("text,label\n가,0\n나,1\n", {}, "row 1: '2' has the unknown label 'label'"),
        ("가,0\n나, 다,1\n", {}, "row 2: more cells"),
        ("가\n나\n", {}, "no column 2: the first row has 1"),
        ("가,0\n나,1\n", {"column": "댓글"}, "columns go by number"),
        ("\n", {}, "the table is empty"),
    ],
)
def test_mistakes_in_a_file_without_a_header_are_named(tmp_path, content, layout, message):
    (tmp_path / "a.csv").write_text(content, encoding="utf-8")
    with pytest.raises(OhaeError, match=message):
        read(tmp_path / "a.csv", header=False, **layout)
