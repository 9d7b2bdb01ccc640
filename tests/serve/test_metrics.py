"""Histograms of scores, counts of actions, and the shadow model."""

import pytest
from prometheus_client.parser import text_string_to_metric_families

from support.serving import WEIGHTS, WordWeights, logistic


def predict(server, *texts):
    return server.post("/v1/predict", json={"texts": texts}).raise_for_status().json()["predictions"]


def test_scores_are_a_histogram_and_actions_are_counted(serve):
    server = serve()
    predict(server, "안녕", "멍청", "")
    actions = [each["action"] for each in predict(server, "몰아내자", "멍청")]
    [family] = [each for each in text_string_to_metric_families(server.get("/metrics").text) if "score" in each.name]
    toxic = {(s.name, s.labels.get("le")): s.value for s in family.samples if s.labels["output"] == "toxic"}
    assert (family.name, family.type) == ("ohae_scores", "histogram")
    # The scores are .05, .73 twice and .88.
    assert [toxic["ohae_scores_bucket", le] for le in ("0.1", "0.7", "0.8", "0.9", "+Inf")] == [1, 1, 3, 4, 4]
    assert toxic["ohae_scores_sum", None] == pytest.approx(logistic() + 2 * logistic(4) + logistic(5))
    assert actions == ["review", "review"]
    counts = [server.metric(f'ohae_actions_total{{action="{each}",surface=""}}') for each in ("keep", "review")]
    assert counts == [1, 3]


def test_a_shadow_changes_no_answer_and_its_disagreements_are_counted(serve):
    shadow = WordWeights(WEIGHTS | {"toxic": {"몰아내자": 5, "바보": 4}}).detector()
    server, texts = serve(shadow=shadow), ["안녕", "멍청", "바보", "바보야", "몰아내자"]
    assert predict(server, *texts) == predict(serve(), *texts)
    server.wait_for('ohae_shadow_actions_total{served="review",shadow="review",surface=""}', 1)
    lines = {line for line in server.get("/metrics").text.splitlines() if "shadow" in line and "_total{" in line}
    assert lines == {
        'ohae_shadow_actions_total{served="keep",shadow="keep",surface=""} 1.0',
        'ohae_shadow_actions_total{served="keep",shadow="review",surface=""} 2.0',
        'ohae_shadow_actions_total{served="review",shadow="keep",surface=""} 1.0',
        'ohae_shadow_actions_total{served="review",shadow="review",surface=""} 1.0',
        'ohae_shadow_flags_total{only="served",output="toxic",surface=""} 1.0',
        'ohae_shadow_flags_total{only="shadow",output="toxic",surface=""} 2.0',
    }


def test_a_shadow_that_is_stuck_or_fails_holds_up_no_answer(serve):
    shadow = WordWeights()
    shadow.free.clear()
    server = serve(WordWeights(fails_on="없음").detector(), shadow=shadow.detector())
    for text in ["고장", *["안녕"] * 69]:
        predict(server, text)
    assert server.metric("ohae_shadow_skipped_total") == 70 - 64
    shadow.free.set()
    server.wait_for('ohae_shadow_actions_total{served="keep",shadow="keep",surface=""}', 63)
    assert server.metric("ohae_shadow_skipped_total") == 70 - 63
