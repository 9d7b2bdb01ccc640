"""Each mitigation's rows or penalty, against answers worked out by hand."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from ohae.corpora.records import Record
from ohae.sampling.keyword_lists import KeywordLists
from ohae.text.keywords import KeywordMatcher
from ohae.training.loop import train
from ohae.training.mining import MiningSettings, hard_negatives
from ohae.training.mitigation import Material
from ohae.training.settings import VariantSettings
from ohae.training.targets import auxiliary_tasks, target_weights
from support.shortcut import RECORDS, settings
from support.tiny import INSULT, tiny_ngram


def row(text, **tags):
    return Record("toy", text, text, tags)


MATERIAL = Material(
    KeywordLists(lists={"identity": ["노인", "여자"]}, exceptions={}),
    {"conversation": [row("친구가 왔다"), row("비가 온다")]},
    {"sentiment": [row("욕설", offensive="yes"), row("인사", offensive="no"), row("다른 표", mood="glad")]},
)


def mitigation(name, **parameters):
    return VariantSettings.model_validate({name: parameters}).mitigations[name]


def rows_of(name, records, **parameters):
    return mitigation(name, **parameters).rows(records, MATERIAL, np.random.default_rng(0))


def test_swap_in_adds_a_harmless_sentence_and_mends_its_particle():
    slots = {"people": {"keywords": ["노인"], "replaces": ["친구"]}}
    [added] = rows_of("swap_in", [], amounts={"conversation": 5, "left_out": 5}, slots=slots)
    assert (added.text, added.tags["binary"]) == ("노인이 왔다", "not_hate")


def test_restyle_gives_both_classes_the_same_styles_and_keeps_their_labels():
    records = [row("말이다!!", binary=label) for label in ("hate", "not_hate") for _ in range(500)]
    restyled = rows_of("restyle", records, endings=["요."], ending_share=0.4, inside_share=0.2)
    assert [record.tags for record in restyled] == [record.tags for record in records]
    for half in (restyled[:500], restyled[500:]):
        assert np.mean(["말이다요." in record.text for record in half]) == pytest.approx(0.4, abs=0.06)
        assert np.mean([" " in record.text for record in half]) == pytest.approx(0.2, abs=0.06)


def test_an_auxiliary_row_teaches_only_the_tasks_that_it_has():
    rows = rows_of("auxiliary", [row("댓글", binary="hate", bias="gender")], tags=["bias", "offensive"], extra_rows=9)
    rows.sort(key=lambda record: record.text)
    tasks = auxiliary_tasks(rows)
    assert tasks == {"bias": ("gender",), "offensive": ("no", "yes")}
    weights = target_weights(rows, {"binary": ("not_hate", "hate")}, tasks, balanced=False)
    assert (3 * weights).tolist() == [[0, 1, 1, 0, 0], [0, 0, 0, 0, 1], [0, 0, 0, 1, 0]]


def test_the_model_keeps_no_auxiliary_output(encoder):
    rows = rows_of("auxiliary", RECORDS, tags=["gender", "offensive"], extra_rows=2)
    model = train(encoder, ["binary"], rows, RECORDS, settings(epochs=1), 0).model
    assert {task: logits.shape for task, logits in model.logits(["여자"]).items()} == {"binary": (1, 2)}


def test_a_pool_that_is_seen_once_adds_one_epochs_steps(encoder):
    added = [row(f"더한 글 {number}", binary="not_hate", pool="mined") for number in range(16)]
    rows = rows_of("see_once", RECORDS + added, pools=["mined"])
    curve = train(encoder, ["binary"], rows, RECORDS, settings(epochs=2, batch_size=8), 0).curve
    assert curve[-1]["step"] == (2 * len(RECORDS) + 16) // 8


def test_under_the_weights_a_keyword_no_longer_predicts_the_class():
    # 여자 is in 80% of the hate and in 20% of the rest.
    cells = [("여자 말", "hate", 4), ("여자 말", "not_hate", 1), ("그냥 말", "hate", 1), ("그냥 말", "not_hate", 4)]
    records = [row(text, binary=label) for _ in range(40) for text, label, count in cells for _ in range(count)]
    with_keyword = [r for r in rows_of("reweigh", records, keywords="identity") if "여자" in r.text]
    weights = [record.tags["weight"] for record in with_keyword]
    assert np.average([r.tags["binary"] == "hate" for r in with_keyword], weights=weights) == pytest.approx(
        0.5, abs=0.03
    )


def test_pairing_penalises_the_gap_between_a_text_and_its_swap():
    records = rows_of("pairing", [row("여자가 왔다"), row("비가 온다")], keywords="identity", alpha=0.5)
    known = {"여자가 왔다": 3.0, "노인이 왔다": -1.0}
    step = SimpleNamespace(records=records, rng=np.random.default_rng(0), share=slice(None))
    step.margins = lambda texts: torch.tensor([known[text] for text in texts])
    assert mitigation("pairing", keywords="identity", alpha=0.5).penalty(step) == pytest.approx(0.5 * 4 / 2)


def test_ear_rewards_even_attention_and_ignores_padding():
    def penalty(weights):
        attention = torch.tensor(weights).expand(2, 1, 3, 3, 3), torch.tensor([[True, True, False]])
        step = SimpleNamespace(records=[row("글")], share=slice(None), attention=lambda texts: attention)
        return float(mitigation("ear", alpha=0.1).penalty(step))

    assert penalty([0.5, 0.5, 0]) == pytest.approx(-0.1 * 2 * math.log(2))
    assert penalty([1.0, 0, 0]) > penalty([0.5, 0.5, 0])


def test_mining_keeps_only_what_is_flagged_for_its_keyword_alone(tmp_path):
    # The model flags INSULT and nothing else.
    model, limits = tiny_ngram(tmp_path), MiningSettings(flagged_from=0.5, harmless_below=0.5)
    pool = [row(f"노인 복지 {INSULT}"), row("노인 복지"), row("오늘 날씨")]
    [mined] = hard_negatives(model, KeywordMatcher([INSULT], {}), limits, pool)
    assert (mined.text, mined.tags["pool"]) == (pool[0].text, "mined")
    assert hard_negatives(model, KeywordMatcher(["노인"], {}), limits, pool) == []
