"""Perspective's protocol, through Google's own client."""

import json
from functools import partial

import httplib2
import pytest
from googleapiclient import discovery
from googleapiclient.errors import HttpError

from ohae.models.detector import open_detector
from support.serving import logistic

ERROR = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"


def comments(server, key="any"):
    return discovery.build(
        "commentanalyzer",
        "v1alpha1",
        developerKey=key,
        discoveryServiceUrl=f"{server.url}/$discovery/rest?version=v1alpha1",
        static_discovery=False,
        cache_discovery=False,
        http=httplib2.Http(proxy_info=None),
    ).comments()


def analyze(server, text, attributes=("TOXICITY",), key="any", **fields):
    requested = attributes if isinstance(attributes, dict) else {name: {} for name in attributes}
    body = {"comment": {"text": text}, "requestedAttributes": requested, **fields}
    return comments(server, key).analyze(body=body).execute()


def error_of(call):
    with pytest.raises(HttpError) as caught:
        call()
    error = json.loads(caught.value.content)["error"]
    assert (error["code"], error["message"]) == (caught.value.status_code, caught.value.reason)
    return error


def score(weight=0):
    return {"value": pytest.approx(logistic(weight)), "type": "PROBABILITY"}


def test_the_whole_reply(served):
    assert analyze(served, "멍청이", languages=["en"], doNotStore=True, clientToken="7", sessionId="s") == {
        "attributeScores": {
            "TOXICITY": {"spanScores": [{"begin": 0, "end": 3, "score": score(4)}], "summaryScore": score(4)}
        },
        "languages": ["en"],
        "detectedLanguages": ["ko"],
        "clientToken": "7",
    }


def test_each_attribute_has_its_own_output(served):
    weights = {"TOXICITY": 5, "INSULT": 5, "IDENTITY_ATTACK": 6, "PROFANITY": 7, "PROFANITY_EXPERIMENTAL": 7}
    scores = analyze(served, "젠장 몰아내자", list(weights))["attributeScores"]
    assert {name: found["summaryScore"] for name, found in scores.items()} == {n: score(w) for n, w in weights.items()}


def test_spans_are_sentences_in_utf16_units(served):
    scores = analyze(served, "안녕😀. 이 멍청이!\n\n잘 가", spanAnnotations=True)["attributeScores"]["TOXICITY"]
    assert scores["spanScores"] == [
        {"begin": 0, "end": 6, "score": score()},
        {"begin": 6, "end": 14, "score": score(4)},
        {"begin": 14, "end": 17, "score": score()},
    ]


def test_a_comment_with_more_sentences_than_a_request_has_texts_is_still_covered(serve):
    scores = analyze(serve(texts=3), "가. 나. 다. 멍청이.", spanAnnotations=True)["attributeScores"]["TOXICITY"]
    assert scores["spanScores"] == [
        {"begin": 0, "end": 3, "score": score()},
        {"begin": 3, "end": 13, "score": score(4)},
    ]


def test_scores_under_the_threshold_are_left_out(served):
    both = {"TOXICITY": {"scoreThreshold": 0.7}, "PROFANITY": {"scoreThreshold": 0.7}}
    assert analyze(served, "안녕. 멍청이", both, spanAnnotations=True)["attributeScores"] == {
        "TOXICITY": {"spanScores": [{"begin": 4, "end": 7, "score": score(4)}], "summaryScore": score(4)}
    }
    assert "attributeScores" not in analyze(served, "안녕", both)


def test_names_in_snake_case_and_nulls_are_understood(served):
    body = {"comment": {"text": "멍청이"}, "requested_attributes": {"INSULT": None}, "languages": None}
    reply = comments(served).analyze(body=body | {"client_token": "t"}).execute()
    assert (reply["attributeScores"]["INSULT"]["summaryScore"], reply["clientToken"]) == (score(4), "t")


def test_an_attribute_that_we_cannot_score_gets_perspectives_error(served):
    assert error_of(partial(analyze, served, "안녕", ["TOXICITY", "THREAT"])) == {
        "code": 400,
        "message": "Attribute THREAT does not support request languages: ko",
        "status": "INVALID_ARGUMENT",
        "details": [
            {
                "@type": ERROR,
                "errorType": "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
                "languageNotSupportedByAttributeError": {"detectedLanguages": ["ko"], "attribute": "THREAT"},
            }
        ],
    }
    dropped = analyze(served, "안녕", ["TOXICITY", "THREAT"], dropUnsupportedAttributes=True)
    assert list(dropped["attributeScores"]) == ["TOXICITY"]


def test_a_model_with_only_hate_scores_only_what_is_mapped_to_it(serve):
    server = serve(open_detector(lambda texts: [0.25] * len(texts)), pairs=["SEVERE_TOXICITY=hate"])
    scores = analyze(server, "안녕", ["IDENTITY_ATTACK", "SEVERE_TOXICITY"])["attributeScores"]
    assert [found["summaryScore"]["value"] for found in scores.values()] == [0.25, 0.25]
    assert error_of(partial(analyze, server, "안녕"))["message"].startswith("Attribute TOXICITY does not support")


@pytest.mark.parametrize(
    ("fields", "code", "message", "error_type"),
    [
        ({"text": ""}, 400, "Comment must be non-empty.", "COMMENT_EMPTY"),
        ({"text": " \n"}, 400, "Comment must be non-empty.", "COMMENT_EMPTY"),
        ({"attributes": []}, 400, "Missing requested_attributes", "NO_REQUESTED_ATTRIBUTES"),
        ({"attributes": ["RUDE"]}, 400, "Unknown requested attribute: RUDE", "INVALID_REQUEST"),
        (
            {"attributes": {"INSULT": {"scoreType": "RAW"}}},
            400,
            "Requested score type RAW is not supported by attribute INSULT",
            "INVALID_REQUEST",
        ),
        (
            {"comment": {"text": "<b>가</b>", "type": "HTML"}},
            400,
            "Currently, only 'PLAIN_TEXT' comments are supported",
            "INVALID_REQUEST",
        ),
        (
            {"text": "가" * 6827},
            413,
            "Comment text was too many bytes. Value (20481) exceeded limit (20480).",
            "COMMENT_TOO_LONG",
        ),
    ],
)
def test_errors_are_worded_as_perspective_words_them(served, fields, code, message, error_type):
    error = error_of(partial(analyze, served, **{"text": "안녕"} | fields))
    assert (error["code"], error["message"]) == (code, message)
    assert error["details"] == [{"@type": ERROR, "errorType": error_type}]


def test_feedback_is_acknowledged(served):
    body = {"comment": {"text": "가"}, "attributeScores": {"TOXICITY": {"summaryScore": {"value": 1}}}}
    reply = comments(served).suggestscore(body=body | {"clientToken": "t", "languages": ["en"]}).execute()
    assert reply == {"clientToken": "t", "detectedLanguages": ["ko"], "requestedLanguages": ["en"]}


def test_the_key(serve):
    server = serve(key="s3cret+/=")
    assert "TOXICITY" in analyze(server, "안녕", key="s3cret+/=")["attributeScores"]
    assert error_of(partial(analyze, server, "안녕", key="s3cret"))["message"].startswith("API key not valid")
    assert error_of(partial(analyze, server, "안녕", key=None))["status"] == "PERMISSION_DENIED"
