"""Our own routes."""

import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest

import ohae
from ohae.models.detector import open_detector
from ohae.models.levels import OutputSettings
from ohae.models.saved import set_outputs
from support.hashed import random_hashed
from support.serving import WordWeights, logistic


def predict(server, *texts, **choices):
    return server.post("/v1/predict", json={"texts": texts, **choices})


def test_a_prediction_for_each_text_in_order(served):
    rude, empty, again = predict(served, "멍청이", "", "멍청이").json()["predictions"]
    scores = {"hate": logistic(), "toxic": logistic(4), "profanity": logistic(), "origin": logistic()}
    assert rude == again
    assert rude == {
        "text": "멍청이",
        "score": pytest.approx(logistic()),
        "label": "not_hate",
        "scores": pytest.approx(scores),
        "flags": ["toxic"],
    }
    assert (empty["score"], empty["flags"]) == (None, [])
    assert predict(served).json() == {"predictions": []}


def test_spans_and_masking(served):
    [found] = predict(served, "😀 야 이 멍청이 * 가라", spans=True, mask=True).json()["predictions"]
    assert [(span["start"], span["end"], span["task"]) for span in found["spans"]] == [(6, 9, "toxic")]
    assert found["masked"] == "😀 야 이 *** * 가라"
    assert "masked" not in predict(served, "멍청이", spans=True).json()["predictions"][0]


def test_a_threshold_is_that_of_the_chosen_output_alone(served):
    [found] = predict(served, "몰아내자", task="toxic", threshold=0.99).json()["predictions"]
    assert (found["score"], found["label"]) == (pytest.approx(logistic(5)), "not_toxic")
    assert found["flags"] == ["hate", "origin"]


def test_a_requests_task_is_the_same_as_opening_the_model_with_it(serve, tmp_path):
    random_hashed().save(tmp_path)
    levels = {
        "hate": OutputSettings(threshold=1.0, review_threshold=0.0),
        "toxic": OutputSettings(threshold=1.0, review_threshold=0.999),
    }
    set_outputs(tmp_path, levels)
    server = serve(open_detector(tmp_path))
    found = [predict(server, "안녕", task=task).json()["predictions"][0] for task in levels]
    assert found == [ohae.load(tmp_path, task=task).predict("안녕")[0].as_dict() for task in levels]
    assert [each["action"] for each in found] == ["review", "keep"]


@pytest.mark.parametrize("choice", [{"task": "rude"}, {"threshold": 2}, {"threshold": "0.5"}, {"span": True}])
def test_a_wrong_field_is_named(served, choice):
    response = predict(served, "안녕", **choice)
    assert (response.status_code, response.json()["error"]["message"].split(":")[0]) == (400, *choice)


def test_the_description_has_the_fields_that_are_really_sent(served):
    description = served.get("/openapi.json").json()
    request = description["paths"]["/v1/predict"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert set(request["properties"]) == {"texts", "spans", "mask", "task", "threshold"}
    [found] = predict(served, "멍청이", spans=True, mask=True).json()["predictions"]
    assert set(found) <= set(description["components"]["schemas"]["Prediction"]["properties"])
    assert "$defs" not in str(description)


def test_clients_are_not_told_where_the_model_lies(served):
    about = served.get("/v1/about").json()
    assert (about["model"], about["targets"], about["thresholds"]["toxic"]) == ("toy", ["origin"], 0.5)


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
        (b"text\na\n", {"language": "fr"}, "language"),
    ],
)
def test_a_bad_file_gets_one_line_without_the_servers_paths(served, content, query, words):
    response = triage(served, content, **query)
    message = response.json()["error"]["message"]
    assert (response.status_code, words in message, "ohae-upload" in message) == (400, True, False), message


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


def test_one_file_is_scored_at_a_time(serve):
    model = WordWeights()
    model.free.clear()
    server = serve(model.detector())
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(triage, server, b"text\na\n")
        assert model.entered.wait(60)
        second = triage(server, b"text\nb\n")
        model.free.set()
    assert (first.result().status_code, second.status_code, triage(server, b"text\nc\n").status_code) == (200, 429, 200)
