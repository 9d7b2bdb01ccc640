"""Each mitigation's rows or penalty, against answers worked out by hand."""

import math
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from ohae.corpora import written
from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record
from ohae.text.keywords import KeywordMatcher
from ohae.training.loop import train
from ohae.training.mining import MiningSettings, hard_negatives
from ohae.training.mitigation import Resources, mitigated_rows
from ohae.training.rows import auxiliary_heads, target_weights
from ohae.training.settings import VariantSettings
from support.shortcut import RECORDS, settings
from support.tiny import INSULT, tiny_ngram


def row(text, source="toy", **tags):
    return Record(source, text, text, tags)


RESOURCES = Resources(
    KeywordLists(lists={"identity": ["노인", "여자"]}, exceptions={}),
    {"conversation": [row("친구가 왔다"), row("비가 온다")]},
    {"sentiment": [row("욕설", offensive="yes"), row("인사", offensive="no"), row("다른 표", mood="glad")]},
)


def mitigation(name, **parameters):
    return VariantSettings.model_validate({name: parameters}).mitigations[name]


def rows_of(name, records, resources=RESOURCES, **parameters):
    return mitigation(name, **parameters).rows(records, resources, np.random.default_rng(0))


def test_swap_in_adds_a_harmless_sentence_and_mends_its_particle():
    slots = {"people": {"keywords": ["노인"], "replaces": ["친구"]}}
    [added] = rows_of("swap_in", [], amounts={"conversation": 5, "left_out": 5}, slots=slots)
    assert (added.text, set(added.labels.values())) == ("노인이 왔다", {False})


def test_weigh_multiplies_the_weights_of_the_named_sources_only():
    records = [row("가", "main"), row("나", "main", weight=0.25), row("다", "other")]
    assert [r.tag("weight") for r in rows_of("weigh", records, sources={"main": 2})] == [2, 0.5, None]


def test_restyle_gives_both_classes_the_same_styles_and_keeps_their_labels():
    records = [row("말이다!!").labelled(hate=label) for label in (True, False) for _ in range(500)]
    restyled = rows_of("restyle", records, endings=["요."], ending_share=0.4, inside_share=0.2)
    assert [record.tags for record in restyled] == [record.tags for record in records]
    for half in (restyled[:500], restyled[500:]):
        assert np.mean(["말이다요." in record.text for record in half]) == pytest.approx(0.4, abs=0.06)
        assert np.mean([" " in record.text for record in half]) == pytest.approx(0.2, abs=0.06)


def test_an_auxiliary_row_teaches_only_the_tasks_that_it_has():
    rows = rows_of(
        "auxiliary", [row("댓글", bias="gender").labelled(hate=True)], tags=["bias", "offensive"], extra_rows=9
    )
    rows.sort(key=lambda record: record.text)
    tasks = auxiliary_heads(rows)
    assert tasks == {"auxiliary.bias": ("gender",), "auxiliary.offensive": ("no", "yes")}
    weights = target_weights(rows, {"hate": ("not_hate", "hate")}, tasks, balanced=False)
    assert (3 * weights).tolist() == [[0, 1, 1, 0, 0], [0, 0, 0, 0, 1], [0, 0, 0, 1, 0]]


def test_the_model_keeps_no_auxiliary_output(encoder):
    rows = rows_of("auxiliary", RECORDS, tags=["hate", "offensive"], extra_rows=2)
    model = train(encoder, ["hate"], rows, RECORDS, settings(epochs=1), 0).model
    assert {task: logits.shape for task, logits in model.logits(["여자"]).items()} == {"hate": (1, 2)}


def test_a_pool_that_is_seen_once_adds_one_epochs_steps(encoder):
    added = [row(f"더한 글 {number}", pool="mined").labelled(hate=False) for number in range(16)]
    rows = rows_of("see_once", RECORDS + added, pools=["mined"])
    curve = train(encoder, ["hate"], rows, RECORDS, settings(epochs=2, batch_size=8), 0).curve
    assert curve[-1]["step"] == (2 * len(RECORDS) + 16) // 8


def test_under_the_weights_a_keyword_no_longer_predicts_the_class():
    # 여자 is in 80% of the hate and in 20% of the rest.
    cells = [("여자 말", "hate", 4), ("여자 말", "not_hate", 1), ("그냥 말", "hate", 1), ("그냥 말", "not_hate", 4)]
    records = [
        row(text).labelled(hate=label == "hate")
        for _ in range(40)
        for text, label, count in cells
        for _ in range(count)
    ]
    with_keyword = [r for r in rows_of("reweigh", records, keywords="identity") if "여자" in r.text]
    weights = [record.tags["weight"] for record in with_keyword]
    assert np.average([r.labels["hate"] for r in with_keyword], weights=weights) == pytest.approx(0.5, abs=0.03)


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


def test_supplement_caps_weighs_and_marks_each_corpus_by_itself():
    offered = [row(f"글 {n}", source).labelled(toxic=True) for source in ("big", "small") for n in range(9)]
    resources = replace(RESOURCES, corpora={"supplementary": offered})
    first, *added = rows_of(
        "supplement", [row("댓글")], resources, most={"big": 4}, weights={"small": 0.3}, once=["big"]
    )
    assert first == row("댓글")
    assert Counter((r.source, r.tags["weight"], r.tags["once"]) for r in added) == {
        ("big", 1, True): 4,
        ("small", 0.3, False): 9,
    }
    assert len({(r.source, r.text) for r in added}) == 13


def test_written_names_each_group_equally_often_in_both_classes_and_no_unseen_one():
    resources = replace(RESOURCES, keywords=RESOURCES.keywords.model_copy(update={"unseen": ("남자",)}))
    added = rows_of("written", [], resources, fills=2, copies=0, slur_share=0)
    assert len(added) == 2 * len(written.frames())
    kinds = {frame.text: frame.kind for frame in written.frames()}
    named = Counter()
    for record in added:
        blank = record.text[record.document.index("{}") :]
        assert not blank.startswith("남자")
        assert record.labels["hate"] == (kinds[record.document] == "hate")
        named[kinds[record.document]] += blank.startswith("장애인")
    sizes = Counter(kinds.values())
    assert named["hate"] / sizes["hate"] == pytest.approx(named["harmless"] / sizes["harmless"], rel=0.25)
    assert named["hate"]


def test_swap_groups_changes_only_the_name_and_keeps_the_class():
    records = [row("여자는 물러가라").labelled(hate=True, gender=True), row("우리 동네 노인 복지").labelled(hate=False)]
    skipped = [row("여자친구 최고").labelled(hate=False), row("여자 바보야").labelled(hate=False, toxic=True)]
    added = rows_of("swap_groups", records * 20 + skipped, amount=30)[42:]
    targets = {term.text: term.target for term in written.terms() if not term.is_slur}
    assert Counter(r.labels["hate"] for r in added) == {True: 30, False: 30}
    for record in added:
        if record.labels["hate"]:
            name = record.text.removesuffix(" 물러가라")[:-1]
            assert record.labels["gender"] == (targets[name] == "gender")
        else:
            assert record.text.removeprefix("우리 동네 ").removesuffix(" 복지") in targets
    assert len({record.text for record in added}) > 30


def test_false_alarms_adds_the_most_suspect_sentences_of_the_named_pools_as_harmless():
    records = [row(f"{n}번 쓰레기").labelled(hate=True) for n in range(9)]
    records += [row(f"{n}번 하늘").labelled(hate=False) for n in range(9)]
    pool = [row("하늘이 맑다"), row("쓰레기 수거일"), row("비가 온다"), row("몽골 쓰레기")]
    keywords = RESOURCES.keywords.model_copy(update={"unseen": ("몽골",)})
    resources = Resources(keywords, {"news": pool, "petition": [row("쓰레기")]})
    [added] = rows_of("false_alarms", records, resources, amounts={"news": 1, "left_out": 1})[18:]
    assert (added.text, set(added.labels.values())) == ("쓰레기 수거일", {False})


def test_disguise_hides_the_word_that_tells_abuse_and_disguises_harmless_words_too():
    records = [row(f"오늘 {n} 등신").labelled(toxic=True) for n in range(20)]
    records += [row(f"오늘 {n}").labelled(toxic=False) for n in range(20)]
    added = rows_of("disguise", records, abusive=40, harmless=40)[40:]
    abusive, harmless = ([r.text for r in added if r.labels["toxic"] is label] for label in (True, False))
    assert len(abusive) == 40
    assert all(text.startswith("오늘 ") and not text.endswith(" 등신") for text in abusive)
    assert len(harmless) > 25
    assert not any(text.startswith("오늘 ") for text in harmless)


def test_pad_sets_both_classes_beside_friendly_comments_and_keeps_their_labels():
    friendly = row("고마워요", sentiment="positive").labelled(toxic=False)
    records = [row("공격").labelled(hate=True, toxic=True), row("무심한 말").labelled(toxic=False), friendly] * 10
    added = rows_of("pad", records, amount=15)[30:]
    assert Counter(r.labels.get("hate", False) for r in added) == {True: 15, False: 15}
    for record in added:
        assert "고마워요" in record.text
        assert record.text != record.document
        assert record.text.replace("고마워요", "").strip() == record.document.replace("고마워요", "")


def test_soc_penalises_the_rows_that_earlier_mitigations_added_or_reworded():
    def drawn(phrases):
        return [[phrase, phrase._replace(text=f"{phrase.text}!")] for phrase in phrases]

    stored = [{"keyword": "노인", "contexts": [["노인 복지", 0, 2], ["노인 학교", 0, 2]]}]
    rows = [row("노인 복지", occurrences=stored), row("우리 노인 복지", occurrences=stored)]
    resources = replace(RESOURCES, corpora={"supplementary": [row("저 여자 봐")]}, contexts=drawn)
    variant = VariantSettings(supplement={}, soc={"keywords": "identity", "alpha": 1, "occurrences": None})
    assert [record.tag("penalised") for record in mitigated_rows(rows, variant.mitigations, resources)] == [
        [stored[0]["contexts"]],
        [[("우리 노인 복지", 3, 5), ("우리 노인 복지!", 3, 5)]],
        [[("저 여자 봐", 2, 4), ("저 여자 봐!", 2, 4)]],
    ]
