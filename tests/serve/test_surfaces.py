"""A policy's surfaces in each protocol, and the appeal note."""

import io

import openpyxl
import pytest

from support.serving import WordWeights

TEXTS = ["젠장", "멍청이", "몰아내자", "대 출 문 의"]


@pytest.fixture
def server(serve, policy):
    return serve(policy=policy, shadow=WordWeights().detector())


def actions(response):
    return [each["action"] for each in response.raise_for_status().json()["predictions"]]


def test_a_surface_is_named_in_the_body_the_query_or_the_path(server):
    chat = ["keep", "review", "hide", "hide"]
    assert actions(server.post("/v1/predict", json={"texts": TEXTS})) == ["review", "review", "review", "keep"]
    assert actions(server.post("/v1/predict", json={"texts": TEXTS, "surface": "chat"})) == chat
    assert actions(server.post("/v1/predict?surface=chat", json={"texts": TEXTS})) == chat
    assert actions(server.post("/surfaces/chat/v1/predict", json={"texts": TEXTS})) == chat
    assert actions(server.post("/surfaces/후기/v1/predict", json={"texts": TEXTS[1:3]})) == ["keep", "review"]
    assert server.metric('ohae_actions_total{action="hide",surface="chat"}') == 6
    server.wait_for('ohae_shadow_actions_total{served="hide",shadow="hide",surface="chat"}', 6)


def test_a_surface_that_the_policy_lacks_is_refused_and_is_no_label(server, served):
    refused = server.post("/surfaces/비밀/v1/moderations", json={"input": "안녕"})
    assert (refused.status_code, refused.json()["error"]["message"]) == (400, "surface: the policy has only chat, 후기")
    assert "비밀" not in server.get("/metrics").text
    assert "no policy" in served.post("/v1/predict", json={"texts": [], "surface": "chat"}).text


def test_openais_flag_follows_the_policy_and_a_list_has_its_own_category(server):
    swearing, spam = server.post("/surfaces/chat/v1/moderations", json={"input": TEXTS[::3]}).json()["results"]
    assert (swearing["flagged"], spam["flagged"]) == (False, True)
    assert [name for name, holds in spam["categories"].items() if holds] == ["spam"]


def test_googles_client_keeps_the_surface_of_its_discovery_address(server):
    root = server.get("/surfaces/chat/$discovery/rest").json()["rootUrl"]
    body = {"comment": {"text": TEXTS[3]}, "requestedAttributes": {"SPAM": {}}}
    replies = [server.post(f"{start}v1alpha1/comments:analyze", json=body).json() for start in (root, "/")]
    assert [each["attributeScores"]["SPAM"]["summaryScore"]["value"] for each in replies] == [1, 0]


def test_a_sheet_follows_the_surface(server):
    response = server.post("/v1/triage?name=a.txt&surface=chat", content=TEXTS[3])
    heading, row = openpyxl.load_workbook(io.BytesIO(response.content)).active.values
    assert (row[heading.index("action")], row[heading.index("flags")]) == ("hide", "spam")


def test_an_appeal_note_names_the_phrase_and_the_policy(server):
    note = server.post("/v1/appeal", json={"text": "이 멍청이 가라", "surface": "chat"}).json()["note"]
    assert "근거가 된 표현: “멍청이”" in note
    assert "적용한 정책: chat" in note
    assert "private" not in note
    assert [server.post("/v1/appeal", json={"text": text}).status_code for text in (" ", "a" * 10_001)] == [400, 400]
