"""What real clients send with their default settings, and what each then does with the answer.

The requests and the readings follow the clients' own source. Google's Python client and OpenAI's have their own files.
"""

import logging

import pytest

from ohae.models.detector import open_detector
from support.serving import ALL_WEIGHTS, WordWeights

ANALYZE = "/v1alpha1/comments:analyze?key=right"
SIX = "TOXICITY SEVERE_TOXICITY IDENTITY_ATTACK INSULT PROFANITY THREAT".split()
ABUSE = "이 쓰레기 같은 새끼들 다 죽여버린다"


def summary(response, attribute):
    """An error reads as 0, as it does in these clients."""
    return response.json().get("attributeScores", {}).get(attribute, {}).get("summaryScore", {}).get("value", 0)


def coral(server, text):
    body = {"comment": {"text": text}, "doNotStore": True, "requestedAttributes": {"TOXICITY": {}}, "languages": ["en"]}
    return summary(server.post(ANALYZE, json=body), "TOXICITY") > 80 / 100


def comentario(server, text):
    response = server.post(ANALYZE, json={"comment": {"text": text}, "requestedAttributes": {name: {} for name in SIX}})
    return any(summary(response, name) > 0.5 for name in SIX)


def discourse(server, text, attribute="TOXICITY"):
    requested = {attribute: {"scoreType": "PROBABILITY"}}
    body = {"comment": {"text": text}, "doNotStore": True, "sessionId": "site_7", "requestedAttributes": requested}
    return summary(server.post(ANALYZE, json=body), attribute) > 0.9


def discourse_on_severe(server, text):
    return discourse(server, text, "SEVERE_TOXICITY")


def googles_quick_start(server, text):
    body = f'{{comment: {{text: "{text}"}},\n languages: ["en"],\n requestedAttributes: {{TOXICITY:{{}}}} }}'
    return summary(server.post(ANALYZE, content=body.encode()), "TOXICITY") > 0.7


def moderation(server, **body):
    response = server.post("/v1/moderations", json=body, headers={"Authorization": "Bearer right"})
    return response.raise_for_status().json()["results"][0]["flagged"]


def langchain(server, text):
    return moderation(server, input=text)


def litellm(server, text):
    """It joins a conversation's messages, which soon pass any one comment's limit."""
    return moderation(server, model="omni-moderation-latest", input="\n".join(["문서를 요약해 주세요"] * 3000 + [text]))


@pytest.mark.parametrize(
    "holds_back", [coral, comentario, discourse, discourse_on_severe, googles_quick_start, langchain, litellm]
)
def test_abuse_is_held_back_and_a_greeting_is_not(serve, holds_back):
    server = serve(WordWeights(ALL_WEIGHTS).detector(), key="right")
    assert (holds_back(server, "죽인다"), holds_back(server, "안녕하세요")) == (True, False)


@pytest.mark.parametrize("holds_back", [coral, comentario, discourse, googles_quick_start, langchain, litellm])
def test_so_it_is_with_the_packaged_model(serve, holds_back):
    server = serve(open_detector(), key="right")
    assert (holds_back(server, ABUSE), holds_back(server, "안녕하세요")) == (True, False)


def test_the_packaged_model_answers_each_attribute_from_its_own_output(serve):
    server = serve(open_detector())
    texts = {
        "SEVERE_TOXICITY": ABUSE,
        "THREAT": "너 죽여버린다",
        "SEXUALLY_EXPLICIT": "섹스하자",
        "OBSCENE": "와 존나 맛있다",
    }

    def score(text, attribute):
        body = {"comment": {"text": text}, "requestedAttributes": {attribute: {}}}
        return summary(server.post(ANALYZE, json=body).raise_for_status(), attribute)

    for attribute, text in texts.items():
        assert score("너는 정말 바보야", attribute) < 0.5 < score(text, attribute), attribute


def test_corals_feedback_is_acknowledged(served):
    body = {
        "comment": {"text": "안녕"},
        "context": {"entries": [{"text": '{"url": "https://news.example/1", "Coral_comment_id": "c1"}'}]},
        "attributeScores": {"TOXICITY": {"summaryScore": {"value": 0}}},
        "languages": ["en"],
        "communityId": "Coral:https://news.example",
        "clientToken": "comment:c1",
    }
    assert served.post("/v1alpha1/comments:suggestscore?key=any", json=body).json()["clientToken"] == "comment:c1"


def test_spam_which_googles_javascript_client_asks_for_is_a_sites_own_output(serve):
    body = {"comment": {"text": "대출"}, "requestedAttributes": {"TOXICITY": {}, "SPAM": {}}}
    response = serve(WordWeights(ALL_WEIGHTS).detector()).post(ANALYZE, json=body)
    assert summary(response, "TOXICITY") < 0.5 < summary(response, "SPAM")


def test_each_refused_attribute_is_logged_once_and_always_counted(serve, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("ohae.serve.perspective"), "handlers", [caplog.handler])
    monkeypatch.setattr(logging.getLogger("ohae.serve.perspective"), "propagate", False)
    server = serve()
    for attributes in (["THREAT", "SPAM"], ["TOXICITY", "THREAT_EXPERIMENTAL"], ["비밀"], ["또 비밀"]):
        body = {"comment": {"text": "안녕"}, "requestedAttributes": {name: {} for name in attributes}}
        assert server.post(ANALYZE, json=body).status_code == 400
    names = ["THREAT", "SPAM", "(unknown)"]
    assert [message.split()[3].rstrip(",") for message in caplog.messages] == names
    assert [server.metric(f'ohae_refused_attributes_total{{attribute="{name}"}}') for name in names] == [2, 1, 2]
    assert "비밀" not in caplog.text + server.get("/metrics").text
