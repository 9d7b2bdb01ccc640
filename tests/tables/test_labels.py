"""A user's labelled table, as a file or a data frame."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
from openpyxl import Workbook

from ohae.errors import OhaeError
from ohae.outputs import OUTPUTS, TARGETS
from ohae.tables.labelled import LabelledLayout, read_labelled
from ohae.tables.verdicts import Verdicts

CASES = Path(__file__).parents[1] / "cases/files"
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
        ("가\n나\n", {}, "no column named '2'; found '1'"),
        ("가,0\n나,1\n", {"column": "댓글"}, "columns go by number"),
        ("\n", {}, "the table is empty"),
    ],
)
def test_mistakes_in_a_file_without_a_header_are_named(tmp_path, content, layout, message):
    (tmp_path / "a.csv").write_text(content, encoding="utf-8")
    with pytest.raises(OhaeError, match=message):
        read(tmp_path / "a.csv", header=False, **layout)


NO_HATE = dict.fromkeys(["hate", *TARGETS], False)


@pytest.mark.parametrize(
    ("verdict", "labels"),
    [
        ("정상", dict.fromkeys([*OUTPUTS, "spam"], False)),
        (" Harmless ", dict.fromkeys([*OUTPUTS, "spam"], False)),
        ("not_hate", NO_HATE),
        ("혐오 아님, 욕설", NO_HATE | {"profanity": True}),
        ("성적지향", {"orientation": True, "hate": True, "toxic": True}),
        ("threat,Self-Harm，spam,", {"threat": True, "toxic": True, "self_harm": True, "spam": True}),
        ("not_toxic", NO_HATE | {"toxic": False, "severe": False, "threat": False}),
    ],
)
def test_a_verdict_speaks_only_of_what_it_names(verdict, labels):
    assert Verdicts(["spam"]).parse(verdict) == labels


@pytest.mark.parametrize(
    ("verdict", "message"), [("spam", "unknown label 'spam'"), ("정상, 욕설", "both"), ("age, not_toxic", "both")]
)
def test_a_verdict_that_cannot_hold_is_refused_by_row(verdict, message):
    with pytest.raises(OhaeError, match=f"row 2: .*{message}"):
        read({"text": ["가", "나"], "verdict": ["hate", verdict]})


@pytest.mark.parametrize("labels", [["not_toxic", "toxic"], [0, 1], ["not_hate", "hate"], ["정상", "위협"]])
def test_labels_may_be_for_another_output(labels):
    rows = read_labelled({"text": ["가", "나"], "label": labels}, LabelledLayout(), task="toxic")
    assert [row.labels["toxic"] for row in rows] == [False, True]


def test_among_other_verdicts_not_hate_says_nothing_of_toxic():
    table = {"text": ["가", "나", "다"], "verdict": ["not_hate", "threat", "harmless"]}
    assert [row.labels.get("toxic") for row in read_labelled(table, LabelledLayout(), task="toxic")] == [
        None,
        True,
        False,
    ]


def test_a_users_own_labels_outrank_the_names_of_outputs():
    table = {"text": ["안녕, 친구", "미워"], "label": ["clean", "profanity"]}
    assert read(table, not_hate_values=["clean"], other_labels="hate") == ROWS


@pytest.mark.parametrize(
    ("table", "column"),
    [
        (CASES / "label_in_korean.csv", "라벨"),
        ({"text": ["가", "나"], "결과": ["정상", "혐오"]}, "결과"),
        ({"text": ["가", "나"], "id": [7, 8], "삭제": ["O", "X"]}, "삭제"),
        ({"text": ["가", "나"], "is_toxic": [1, 1]}, "is_toxic"),
    ],
)
def test_labels_under_another_heading_are_not_taken_as_harmless(table, column):
    with pytest.raises(OhaeError, match=f"'{column}' seems to hold labels"):
        read_labelled(table, LabelledLayout(), unlabelled_is_harmless=True)


def test_a_table_with_nothing_like_a_label_is_harmless():
    rows = read_labelled(CASES / "comments.csv", LabelledLayout(), unlabelled_is_harmless=True)
    assert rows and not any(holds for row in rows for holds in row.labels.values())


def test_a_sheet_of_0_2_opens_beside_its_moderators_tally():
    assert [is_hate for _, is_hate in read(CASES / "verdicts_with_tally.xlsx")] == [True] * 3 + [False] * 6
