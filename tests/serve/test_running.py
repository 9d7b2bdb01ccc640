"""Batches, turns, limits, bad requests and shutting down, on all three protocols."""

import asyncio
import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import ohae
from ohae.serve.turns import SLICE_CHARACTERS
from support.serving import WordWeights, logistic, wait_until

PREDICT, ANALYZE, MODERATE = "/v1/predict", "/v1alpha1/comments:analyze", "/v1/moderations"
ERROR_KEYS = {
    PREDICT: {"message"},
    ANALYZE: {"code", "message", "status"},
    MODERATE: {"message", "type", "param", "code"},
}
each_protocol = pytest.mark.parametrize("path", ERROR_KEYS)


def body(path, text):
    analysis = {"comment": {"text": text}, "requestedAttributes": {"TOXICITY": {}}}
    return json.dumps({PREDICT: {"texts": [text]}, ANALYZE: analysis, MODERATE: {"input": text}}[path]).encode()


def refusal(response):
    assert set(response.json()["error"]) - {"details"} == ERROR_KEYS[response.url.path]
    return response.status_code


@pytest.fixture
def held(serve):
    """A server whose model is stuck on a first request until `model.free` is set, and a way to send more."""
    model = WordWeights()
    model.free.clear()
    server = serve(model.detector(), queue=3)
    with ThreadPoolExecutor(8) as pool:

        def queue(*requests):
            sent = []
            for path, content in requests:
                sent.append(pool.submit(server.post, path, content=content))
                server.wait_for("ohae_queued_texts", len(sent))
            return sent

        pool.submit(server.post, PREDICT, content=body(PREDICT, "처음"))
        assert model.entered.wait(60)
        yield server, model, queue
        model.free.set()


def test_requests_that_arrive_together_are_scored_together_and_get_their_own_answers(held):
    server, model, queue = held
    sent = queue(
        *((path, body(path, text)) for path, text in zip(ERROR_KEYS, ["안녕", "멍청", "몰아내자"], strict=True))
    )
    model.free.set()
    ours, google, openai = (request.result().json() for request in sent)
    assert model.batches == [["처음"], ["안녕", "멍청", "몰아내자"]]
    assert ours["predictions"][0]["scores"]["toxic"] == pytest.approx(logistic())
    assert google["attributeScores"]["TOXICITY"]["summaryScore"]["value"] == pytest.approx(logistic(4))
    assert openai["results"][0]["category_scores"]["harassment"] == pytest.approx(logistic(5))
    assert (server.metric("ohae_batch_texts_count"), server.metric("ohae_batch_texts_sum")) == (2, 4)
    assert server.metric('ohae_flags_total{output="toxic"}') == 2


def test_one_requests_choices_do_not_reach_another_in_its_batch(held):
    _, model, queue = held
    choices = [{}, {"task": "toxic"}, {"threshold": 0}]
    sent = queue(*((PREDICT, json.dumps({"texts": ["멍청"]} | choice)) for choice in choices))
    model.free.set()
    assert [request.result().json()["predictions"][0]["label"] for request in sent] == ["not_hate", "toxic", "hate"]


def test_a_full_queue_refuses_while_the_model_is_busy_and_then_recovers(held):
    server, model, queue = held
    sent = queue(*[(PREDICT, body(PREDICT, "안녕"))] * 3)
    for path in ERROR_KEYS:
        response = server.post(path, content=body(path, "안녕"))
        assert (refusal(response), response.headers["retry-after"]) == (429, "1")
    assert server.get("/healthz").status_code == 200
    model.free.set()
    assert [request.result().status_code for request in sent] == [200] * 3
    assert server.post(PREDICT, json={"texts": list("가나다라마")}).status_code == 200


def test_the_shortest_of_the_waiting_requests_goes_first(held):
    _, model, queue = held
    sent = queue(
        (PREDICT, body(PREDICT, "가" * 3900)), (PREDICT, body(PREDICT, "나" * 3900)), (PREDICT, body(PREDICT, "안녕"))
    )
    model.free.set()
    assert [request.result().status_code for request in sent] == [200] * 3
    assert model.batches[1][0] == "안녕"


class OneAtATime(WordWeights):
    """Each call of the model waits for a permit."""

    def __init__(self):
        super().__init__()
        self.permits, self.calls = threading.Semaphore(0), threading.Semaphore(0)

    def margins(self, texts, occluded=None):
        self.calls.release()
        assert self.permits.acquire(timeout=60)
        return super().margins(texts, occluded)

    def next_call(self):
        self.permits.release()
        assert self.calls.acquire(timeout=60)


def long_text(number):
    return " ".join(f"멍청{number}의{place}" for place in range(600))


HEAVY = {
    "one text with its mask": (PREDICT, json.dumps({"texts": [long_text(0)], "mask": True}).encode()),
    "many texts": (PREDICT, json.dumps({"texts": [f"{n} " * 20 for n in range(1000)]}).encode()),
    "one huge text": (MODERATE, body(MODERATE, " ".join(map(long_text, range(20))))),
    "a file": ("/v1/triage?name=a.txt", "\n".join(map(long_text, range(20))).encode()),
    "a file in steps": ("/v1/triage/steps?name=a.txt", "\n".join(map(long_text, range(20))).encode()),
}


@pytest.mark.parametrize("name", HEAVY)
def test_a_word_waits_for_one_slice_of_heavy_requests_whose_work_stops_when_they_hang_up(serve, name):
    model = OneAtATime()
    server = serve(model.detector())
    path, content = HEAVY[name]
    heavy = [server.send(path, content) for _ in range(2)]
    assert model.calls.acquire(timeout=60)
    for _ in range(3):
        model.next_call()

    with server.send(PREDICT, body(PREDICT, "안녕")) as word:
        wait_until(lambda: any(served == 0 for served, *_ in server.service.turns._waiting))
        model.next_call()
        model.permits.release()
        assert word.recv(12) == b"HTTP/1.1 200"
    assert model.batches[4] == ["안녕"]
    assert all(len(batch) == 1 or sum(map(len, batch)) <= SLICE_CHARACTERS for batch in model.batches)

    for connection in heavy:
        connection.close()
    status = 200 if "steps" in path else 499
    server.wait_for(f'ohae_requests_total{{route="{path.partition("?")[0]}",status="{status}"}}', 2)
    model.permits.release(1000)
    assert server.post(PREDICT, content=body(PREDICT, "끝" * 5000)).status_code == 200
    assert len(model.batches) <= 7  # The slice that had begun, and the last request.
    assert server.metric("ohae_queued_texts") == 0


def test_reading_a_file_gives_way_to_a_request_that_is_at_the_model(held):
    server, model, _ = held
    with server.send("/v1/triage?name=a.csv", b"id,text\n1,\n") as upload:
        wait_until(lambda: server.service.turns._waiting)  # It has no comment, so it never needs the model.
        model.free.set()
        assert upload.recv(12) == b"HTTP/1.1 400"


def test_large_bodies_wait_for_each_other_and_a_word_for_none_of_them(serve):
    server = serve(stopping_seconds=0)
    asyncio.run((pace := server.app.state.large_bodies).acquire())
    with server.send(*HEAVY["one huge text"]), server.send(PREDICT, json.dumps({"texts": ["a"] * 33}).encode()):
        wait_until(lambda: len(pace._waiters or ()) == 2)
        assert server.post(PREDICT, content=body(PREDICT, "안녕")).status_code == 200


def test_slices_change_no_answer(serve):
    model, texts = WordWeights().detector(), [long_text(0)[:900], *(f"{n}번 몰아내자 젠장" for n in range(500)), ""]
    found = serve(model).post(PREDICT, json={"texts": texts, "mask": True}).json()["predictions"]
    assert found == [each.as_dict() for each in ohae.Model(model).predict(texts, mask=True)]


def test_a_backlog_of_long_requests_refuses_more_of_them_but_no_single_comment(serve):
    model = WordWeights()
    model.free.clear()
    server = serve(model.detector(), queue=100)
    with server.send(*HEAVY["many texts"]), ThreadPoolExecutor(2) as pool:
        assert model.entered.wait(60)
        assert refusal(server.post(PREDICT, content=HEAVY["many texts"][1])) == 429
        sent = [pool.submit(server.post, ANALYZE, content=body(ANALYZE, text)) for text in ("안녕", "가" * 6000)]
        wait_until(lambda: len(server.service.turns._waiting) == 2)
        model.free.set()
        assert [request.result().status_code for request in sent] == [200, 200]


def test_a_request_that_hung_up_in_the_queue_is_not_scored(held):
    server, model, _ = held
    server.send(PREDICT, body(PREDICT, "떠남")).close()
    server.wait_for(f'ohae_requests_total{{route="{PREDICT}",status="499"}}', 1)
    model.free.set()
    server.post(PREDICT, content=body(PREDICT, "안녕"))
    assert model.batches == [["처음"], ["안녕"]]


def test_a_client_that_stops_reading_does_not_hold_up_a_shutdown(serve):
    server = serve(stopping_seconds=1, body_bytes=2**25)
    with server.send(PREDICT, json.dumps({"texts": ["a" * 20_000] * 1000}).encode()) as connection:
        assert connection.recv(12) == b"HTTP/1.1 200"
        server.server.should_exit = True
        server.thread.join(0.5)
        assert server.thread.is_alive()
        server.thread.join(30)
        assert not server.thread.is_alive()


def test_work_that_outlasts_the_deadline_is_told_that_the_server_is_stopping(serve):
    model = WordWeights()
    model.free.clear()
    server = serve(model.detector(), stopping_seconds=0)
    with server.send(*HEAVY["many texts"]) as connection:
        assert model.entered.wait(60)
        server.server.should_exit = True
        assert connection.recv(12) == b"HTTP/1.1 503"
    model.free.set()


def test_a_shutdown_finishes_what_it_accepted(held):
    server, model, queue = held
    sent = queue(*[(PREDICT, body(PREDICT, "안녕"))] * 3)
    server.server.should_exit = True
    server.thread.join(0.5)
    assert server.thread.is_alive()
    model.free.set()
    assert [request.result().status_code for request in sent] == [200] * 3


def test_a_text_that_breaks_the_model_fails_alone_and_is_not_logged(held, caplog, monkeypatch):
    _, model, queue = held
    monkeypatch.setattr(logging.getLogger("ohae.serve.limits"), "handlers", [caplog.handler])
    sent = queue(*((PREDICT, body(PREDICT, text)) for text in ["안녕", "비밀 고장", "멍청"]))
    model.free.set()
    assert [request.result().status_code for request in sent] == [200, 500, 200]
    assert "ValueError" in caplog.text
    assert "비밀" not in caplog.text + sent[1].result().text


@each_protocol
def test_a_broken_body_is_the_clients_mistake(served, path):
    wrong_types = b'{"texts": [1], "input": {"a": NaN}, "comment": "\\ud83d"}'
    huge_number = b'{"input": %s}' % (b"9" * 5000)
    for content in [b"", b"{", b"[]", b"null", b"{}", b"\xff\xfe\xfd", b"[" * 100_000, wrong_types, huge_number]:
        assert refusal(served.post(path, content=content)) == 400, content[:20]
    assert refusal(served.get(path)) == 405


@each_protocol
def test_half_an_emoji_is_scored(served, path):
    response = served.post(path, content=body(path, "멍청 \ud83d"))
    assert response.status_code == 200
    assert f"{logistic(4):.6f}"[:-1] in json.dumps(json.loads(response.content.decode("utf-8")))


def test_half_an_emoji_anywhere_else_is_no_failure(served):
    half, analysis = "\ud83d", json.loads(body(ANALYZE, "안녕"))
    for path, fields in [
        (PREDICT, {"texts": [], half: 1}),
        (PREDICT, {"texts": [], "task": half}),
        (ANALYZE, analysis | {"clientToken": half, "languages": [half]}),
        (ANALYZE, analysis | {"requestedAttributes": {half: {}}}),
        (ANALYZE, analysis | {"comment": {"text": "가", "type": half}}),
        (MODERATE, {"input": [{"type": half}], "model": half}),
    ]:
        assert served.post(path, content=json.dumps(fields)).status_code in (200, 400), fields


@each_protocol
def test_sizes_are_taken_up_to_their_limits(serve, path):
    server = serve(text_bytes=9, body_bytes=200)
    fits = body(path, "가나다").ljust(200)
    assert server.post(path, content=fits).status_code == 200
    assert server.post(path, content=body(path, "가나다.")).status_code == (200 if path == MODERATE else 413)
    assert refusal(server.post(path, content=fits + b" ")) == 413
    assert refusal(server.post(path, content=iter([fits, b" "]))) == 413  # In chunks, with no length given.


def test_a_huge_body_is_refused_before_it_is_sent(served):
    with served.send(PREDICT, b"{", 10**12) as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_dropped_or_stalled_connection_is_no_failure(serve):
    server = serve()
    server.send(PREDICT, b"{", 100).close()
    server.wait_for(f'ohae_requests_total{{route="{PREDICT}",status="499"}}', 1)
    with serve(sending_seconds=0.01).send(PREDICT, b"{", 100) as connection:
        assert connection.recv(12) == b"HTTP/1.1 408"


def test_the_key_guards_every_route_that_uses_the_model(serve):
    server = serve(key="right")
    paths = server.get("/openapi.json").json()["paths"]
    statuses = {path: server.client.request(method, path).status_code for path in paths for method in paths[path]}
    assert {path for path, status in statuses.items() if status not in (401, 403)} == {
        "/healthz",
        "/metrics",
        "/$discovery/rest",
    }
    for path in ["/a-route-of-tomorrow", "/surfaces/chat/v1/about", "/healthz/../v1/about/"]:
        assert server.get(path).status_code == 401
    for wrong in ["righ", "right2", "열쇠", "\x00"]:
        assert server.get("/v1/about", params={"key": wrong}).status_code == 401
    for headers in [{"Authorization": "bearer right"}, {"X-Goog-Api-Key": "right"}]:
        assert server.get("/v1/about", headers=headers).status_code == 200


def test_an_unknown_path_adds_no_series(served):
    assert served.get("/private-words").status_code == 404
    assert "private-words" not in served.get("/metrics").text
    assert served.metric('ohae_requests_total{route="none",status="404"}') == 1


def test_only_the_named_origins_may_call_from_a_browser(serve):
    server = serve(key="right", origins=["https://forum.example"])
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type,x-goog-api-key"}

    def allowed(on, method, origin):
        response = on.client.request(method, ANALYZE, headers={"Origin": origin} | asking)
        return response.status_code, response.headers.get("access-control-allow-origin")

    assert allowed(server, "OPTIONS", "https://forum.example") == (200, "https://forum.example")
    assert allowed(server, "POST", "https://forum.example") == (403, "https://forum.example")
    assert allowed(server, "OPTIONS", "https://other.example") == (400, None)
    assert allowed(serve(), "OPTIONS", "https://forum.example") == (405, None)
