"""Our own routes."""

import pytest

import ohae
from ohae.models.detector import open_detector
from ohae.models.levels import OutputSettings
from ohae.models.saved import set_outputs
from support.hashed import random_hashed
from support.serving import logistic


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
        "action": "review",
    }
    assert (empty["score"], empty["flags"]) == (None, [])
    assert predict(served).json() == {"predictions": [], "model_version": "v1"}


def test_spans_and_masking(served):
    [found] = predict(served, "😀 야 이 멍청이 * 가라", spans=True, mask=True).json()["predictions"]
    assert [(span["start"], span["end"], span["task"]) for span in found["spans"]] == [(6, 9, "toxic")]
    assert found["masked"] == "😀 야 이 *** * 가라"
    assert "masked" not in predict(served, "멍청이", spans=True).json()["predictions"][0]


def test_a_threshold_is_that_of_the_chosen_output_alone(served):
    [found] = predict(served, "젠장 몰아내자", task="toxic", threshold=0.99).json()["predictions"]
    assert (found["score"], found["label"]) == (pytest.approx(logistic(5)), "not_toxic")
    assert found["flags"] == ["profanity"]  # Hate is never flagged without its parent.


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
    assert set(request["properties"]) == {"texts", "spans", "mask", "task", "threshold", "surface"}
    [found] = predict(served, "멍청이", spans=True, mask=True).json()["predictions"]
    assert set(found) <= set(description["components"]["schemas"]["Prediction"]["properties"])
    assert "$defs" not in str(description)


def test_clients_are_not_told_where_the_model_lies(served):
    about = served.get("/v1/about").json()
    assert (about["model"], about["targets"], about["thresholds"]["toxic"]) == ("toy", ["origin"], 0.5)


def test_every_protocols_answer_names_the_models_version(served):
    analysis = {"comment": {"text": "안녕"}, "requestedAttributes": {"TOXICITY": {}}}
    ours, openai = predict(served, "안녕"), served.post("/v1/moderations", json={"input": "안녕"})
    others = [
        served.post("/v1alpha1/comments:analyze", json=analysis),
        served.post("/v1/triage?name=a.txt", content="a"),
    ]
    assert [each.headers["ohae-model-version"] for each in [ours, openai, *others]] == ["v1"] * 4
    assert [each.json()["model_version"] for each in [ours, openai, served.get("/v1/about")]] == ["v1"] * 3
