"""A file in, the triage sheet out."""

import base64
import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor, as_completed

import openpyxl
import pytest

from support.serving import WordWeights


def triage(server, content, name="댓글.csv", **query):
    return server.post("/v1/triage", params={"name": name, **query}, content=content)


def test_a_file_becomes_a_sheet_with_the_worst_first(served):
    response = triage(served, "id,본문\n1,안녕\n2,몰아내자\n".encode("cp949"), column="본문", encoding="cp949")
    rows = list(openpyxl.load_workbook(io.BytesIO(response.content)).worksheets[0].values)
    assert [row[rows[0].index("본문")] for row in rows[1:]] == ["몰아내자", "안녕"]


@pytest.mark.parametrize(
    ("content", "query", "words"),
    [
        (b"a,b\n1,2\n", {"column": "c"}, "댓글.csv"),
        (b"no workbook", {"name": "../../a.xlsx"}, "a.xlsx"),
        (b"text\na\n", {"name": "a.exe"}, "xlsx"),
        (b"text\na\n", {"name": "a.c\x00sv"}, "xlsx"),
        (b"text\na\n", {"encoding": "nothing"}, "nothing"),
        (b"text\na\n", {"encoding": "a\x00"}, "encoding"),
        (b"", {}, "empty"),
        (b"id,text\n1, \n", {}, "no comment"),
        (b"text\na\n", {"language": "fr"}, "language"),
    ],
)
def test_a_bad_file_gets_one_line_without_the_servers_paths(served, content, query, words):
    response = triage(served, content, **query)
    message = response.json()["error"]["message"]
    assert (response.status_code, words in message, "upload" in message) == (400, True, False), message


def test_a_file_past_a_limit_is_refused_before_anything_is_scored(serve):
    model = WordWeights()
    server = serve(model.detector(), file_bytes=1000, file_rows=2, text_bytes=9)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 10_001)
    files = [(b"a" * 1001, "a.txt"), (b"a\nb\nc\n", "a.txt"), (b"0123456789", "a.txt"), (packed.getvalue(), "a.xlsx")]
    assert [triage(server, *file).status_code for file in files] == [413] * 4
    assert not any(model.batches)
    assert triage(server, b"a\nb\n", "a.txt").status_code == 200


def test_every_column_counts_towards_the_size_of_the_sheet(serve):
    def packed(rows):
        header = ",".join(["text", *(f"c{number}" for number in range(20))])
        return "\n".join([header, *["a" + "," * 20] * rows]).encode()

    server = serve(file_bytes=1000)
    assert [triage(server, packed(rows)).status_code for rows in (15, 16)] == [200, 413]


def test_a_few_files_wait_their_turn_and_one_more_is_refused(serve):
    model = WordWeights()
    model.free.clear()
    server = serve(model.detector())
    with ThreadPoolExecutor(5) as pool:
        sent = [pool.submit(triage, server, b"text\na\n") for _ in range(5)]
        first = next(as_completed(sent)).result()
        model.free.set()
    assert (first.status_code, sorted(each.result().status_code for each in sent)) == (429, [200] * 4 + [429])


def test_stalled_uploads_keep_nobody_out(served):
    stalled = [served.send("/v1/triage?name=a.txt", b"a", 100) for _ in range(8)]
    assert triage(served, b"text\na\n").status_code == 200
    for connection in stalled:
        connection.close()


def test_the_steps_give_the_columns_the_progress_and_the_worst_rows_of_the_whole_file(served):
    rows = ["안녕"] * 1500 + ["멍청이"] * 30 + ["몰아내자"]
    content = "id,Body\n" + "".join(f"{number},{text}\n" for number, text in enumerate(rows))
    response = served.post("/v1/triage/steps?name=a.csv&column=body", content=content)
    sheets, *progress, last = map(json.loads, response.text.splitlines())
    result = last["result"]
    assert sheets == {"sheets": [{"name": None, "columns": ["id", "Body"]}]}
    assert [step["progress"] for step in progress] == [{"done": done, "rows": 1531} for done in (0, 1024, 1531)]
    assert (result["column"], result["rows"], result["flagged"]) == ("Body", 1531, 31)
    assert [found["row"] for found in result["worst"]] == [1532, *range(1502, 1521)]
    assert openpyxl.load_workbook(io.BytesIO(base64.b64decode(result["workbook"]))).active.max_row == 1532
