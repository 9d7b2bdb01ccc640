import subprocess
import sys

import pytest
from pydantic import ValidationError

from ohae.corpora.own import FileSource, read_file_source
from ohae.corpora.records import Record, read_records
from ohae.errors import OhaeError

LABELLED = {"use": "labelled", "label": "label", "hate": [1, "혐오"], "not_hate": [0, False]}


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.csv", **settings):
        (tmp_path / name).write_bytes(content.encode())
        return list(read_file_source("ours", FileSource(path=tmp_path / name, **settings)))

    return read


def test_labels_match_in_any_case_spacing_or_number_form(read):
    records = read("text,label\n가,1.0\n나, 혐오 \n다,FALSE\n라,0\n", **LABELLED)
    assert [record.labels["hate"] for record in records] == [True, True, False, False]


def test_a_file_labels_any_outputs_and_an_empty_cell_says_nothing(read):
    outputs = {"spam": {"column": "kind", "present": "ad", "absent": ["talk", "news"]}, "threat": {"column": "t"}}
    records = read("text,kind,t\n가,AD,\n나,news,1\n다,,0\n", use="supplementary", outputs=outputs)
    assert [record.labels for record in records] == [
        {"spam": True},
        {"spam": False, "threat": True, "toxic": True},
        {"threat": False},
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [("가,1\n나,yes\n", "row 3: 'ad' has the unknown label"), ("가,0\n", "in no row does 'ad' mean")],
)
def test_an_outputs_column_must_be_understood_and_hold_it_somewhere(read, rows, message):
    with pytest.raises(OhaeError, match=message):
        read(f"text,ad\n{rows}", use="supplementary", outputs={"spam": {"column": "ad"}})


def test_class_tags_are_matched_and_other_tags_carried(read):
    tags = {"bias": "b", "hate": "h", "sentiment": "s", "note": "n"}
    content = "text,b,h,s,n\n가,None,none,Neutral,0030\n나,others,HATE,negative,\n"
    assert [record.tags for record in read(content, use="labelled", tags=tags)] == [
        {"bias": "none", "hate": "none", "sentiment": "neutral", "note": "0030"},
        {"bias": "others", "hate": "hate", "sentiment": "negative", "note": ""},
    ]


def test_a_document_depends_on_its_own_text_alone(read):
    first = read("좋은\xa0아침\n좋은아침!\n다른 글\n", "a.txt", use="blog")
    assert first[0].text == "좋은 아침"
    assert first[0].document == first[1].document != first[2].document
    assert read("새 글\n다른 글\n", "a.txt", use="blog")[1] == first[2]


def test_a_blank_row_of_a_one_column_table_is_no_record(read):
    assert [record.text for record in read('text\n가\n\n""\n \n나\n', use="blog")] == ["가", "나"]


def test_rows_without_a_group_or_a_text_are_reported(read, monkeypatch):
    warnings = []
    monkeypatch.setattr("ohae.tables.problems.log.warning", lambda message, *values: warnings.append(message % values))
    records = read("text,author\n가,kim\n나, kim\n,lee\n다,\n라,\n", use="blog", group="author")
    assert [record.document for record in records[:2]] == ["kim", "kim"]
    assert len({record.document for record in records}) == 3
    assert warnings[0].endswith("no text: row 4")
    assert warnings[1].endswith("its group is empty: row 5, 6")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("가,1\n나,보류\n", r"a.csv, row 3: 'label' has the unknown label '보류'; expected one of '1', '혐오'"),
        ("가,1\n나,\n", r"a.csv, row 3: 'label' is empty"),
        ("가,1\n ,0\n", r"a.csv, row 3: 'text' is empty, but the row has a label"),
        ("가,1\n나,혐오\n", r"a.csv: only one class, since in every row 'label' means hate"),
        ("", r"a.csv: the file is empty"),
    ],
)
def test_bad_rows_are_errors(read, rows, message):
    with pytest.raises(OhaeError, match=message):
        read("text,label\n" + rows, **LABELLED)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"use": "labelled"}, "needs label"),
        (LABELLED | {"not_hate": []}, "go together"),
        (LABELLED | {"not_hate": "1.0"}, "cannot mean both"),
        (LABELLED | {"use": "labeled"}, "this use is 'labeled'"),
        ({"use": "chat", "format": "aihub", "group": "turn"}, "no columns"),
    ],
)
def test_contradictory_settings_are_refused(settings, message):
    with pytest.raises(ValidationError, match=message):
        FileSource(path="a.csv", **settings)


def test_an_ai_hub_dialogue_is_a_document(tmp_path):
    (tmp_path / "a.txt").write_bytes("1\t어디세요?\r\n2\t집이에요\r\n\r\n1\t여보세요\r\n".encode("utf-8-sig"))
    (tmp_path / "._a.txt").write_bytes(b"\xff")
    source = FileSource(path=tmp_path, use="chat", format="aihub")
    records = list(read_file_source("ours", source))
    assert [record.text for record in records] == ["어디세요?", "집이에요", "여보세요"]
    assert records[0].document == records[1].document != records[2].document

    (tmp_path / "b.txt").write_bytes("1\t네\n번호 없음\n".encode())
    with pytest.raises(OhaeError, match=r"b.txt, row 2: expected a turn number"):
        list(read_file_source("ours", source))


def test_the_stage_writes_records_or_fails_in_one_line(tmp_path, pytestconfig):
    def run_stage(rows):
        (tmp_path / "a.csv").write_bytes(f"text,label,by\n{rows}".encode())
        command = [sys.executable, pytestconfig.rootpath / "stages" / "read_file.py", "ours"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True)

    (tmp_path / "params.yaml").write_bytes(
        b"sources: {files: {ours: {path: a.csv, use: labelled, label: label, hate: true, not_hate: [no], group: by}}}"
    )
    output = tmp_path / "data" / "sources" / "ours.jsonl"
    failed = run_stage("가,true,kim\n")
    assert (failed.returncode, len(failed.stderr.splitlines()), output.exists()) == (2, 1, False)
    assert run_stage("가,TRUE,kim\n나,No,lee\n").returncode == 0
    assert read_records(output) == [
        Record("ours", "kim", "가", {"labels": {"hate": True}}),
        Record("ours", "lee", "나", {"labels": {"hate": False}}),
    ]
