import numpy as np
import pytest
import torch
from captum.attr import FeatureAblation

from ohae.explain.contexts import Context, DrawSettings, own_sentence
from ohae.explain.hierarchy import explain
from ohae.explain.soc import Occluder, SpanScorer, context_source
from ohae.models.detector import open_detector
from ohae.models.encoder import tokens as windows
from ohae.models.loading import load_scorer
from support.tiny import tiny_checkpoint, tiny_model
from support.toys import WordModel, add_sampler

TEXT = "우리 동네 외국인 친구가 왔습니다"


@pytest.mark.parametrize("batch", [1, 2, 5])
def test_importance_is_the_mean_fall_over_contexts_however_they_are_batched(batch):
    occluder = Occluder(WordModel({"a": 2, "b": -1}, {("a", "c"): 3}).detector().margins)
    phrases = [
        [Context("a b", 0, 1)],
        [Context("a b", 2, 3)],
        [Context("a b", 0, 3)],
        [Context("a b", 0, 1), Context("c a", 2, 3)],
        [Context("a c", 2, 3), Context("b c", 2, 3), Context("b c", 2, 3)],
    ]
    values = [value for at in range(0, 5, batch) for value in occluder.importances(phrases[at : at + batch])]
    assert values == [2, -1, 1, (2 + 5) / 2, (3 + 0 + 0) / 3]


def test_each_distinct_input_is_scored_once_and_together():
    model = WordModel({"a": 1})
    scorer = SpanScorer(Occluder(model.detector().margins), "a b", own_sentence)
    assert scorer([(0, 1), (2, 3), (0, 1)]) == [1, 0, 1]
    assert scorer([(0, 1)]) == [1]
    assert scorer([(0, 3)]) == [1]
    assert model.calls == [[("a b", ()), ("a b", ((0, 1),)), ("a b", ((2, 3),))], [("a b", ((0, 3),))]]


@pytest.mark.parametrize("tokens_per_batch", [1, 40, 4096])
def test_a_network_gives_the_same_values_at_any_batch_size(encoder, monkeypatch, tokens_per_batch):
    detector = open_detector(encoder)
    source = context_source(detector.sampler, DrawSettings(neighbours=2, samples=3, seed=0))
    contexts = source([Context(TEXT, 0, 2), Context(TEXT, 6, 9), Context(TEXT, 6, 13)])
    by_hand = [
        np.mean([detector.margins([text]) - detector.margins([text], [[span]]) for text, *span in phrase])
        for phrase in contexts
    ]
    monkeypatch.setattr(windows, "_TOKENS_PER_BATCH", tokens_per_batch)
    assert Occluder(detector.margins).importances(contexts) == pytest.approx(by_hand, abs=1e-5)


@pytest.mark.parametrize(("model_type", "pooling"), [("bert", "mean"), ("bert", "cls"), ("xlm-roberta", "cls")])
def test_with_no_neighbours_every_level_equals_captums_feature_ablation(tmp_path, model_type, pooling):
    folder = tiny_model(tmp_path / "model", pooling=pooling, checkpoint=tiny_checkpoint(tmp_path / "start", model_type))
    model = load_scorer(folder)
    tokenizer, network = model.encoder.tokenizer, model.network.cpu()
    encoded = tokenizer(TEXT, return_offsets_mapping=True, return_tensors="pt")
    ids, offsets = encoded["input_ids"], encoded["offset_mapping"][0]
    # RoBERTa counts positions from one past the padding id.
    positions = torch.arange(ids.shape[1])[None] + (0 if model_type == "bert" else tokenizer.pad_token_id + 1)

    def margin(ablated):
        mask = (ablated != tokenizer.pad_token_id).long()
        hidden = network.transformer(input_ids=ablated, attention_mask=mask, position_ids=positions).last_hidden_state
        logits = network.head(hidden[:, 0] if pooling == "cls" else hidden[:, mask[0] == 1].mean(dim=1))
        return logits[:, 1] - logits[:, 0]

    levels = explain(open_detector(add_sampler(folder)), TEXT, neighbours=0).levels
    assert [[phrase.start, phrase.end] for phrase in levels[0]] == offsets[1:-1].tolist()
    for phrase in (phrase for level in levels for phrase in level):
        inside = (offsets[:, 0] < phrase.end) & (offsets[:, 1] > phrase.start)
        theirs = FeatureAblation(margin).attribute(ids, tokenizer.pad_token_id, feature_mask=inside[None].long())
        assert phrase.importance == pytest.approx(theirs[0, inside][0].item(), abs=1e-5)
    assert max(abs(phrase.importance) for phrase in levels[0]) > 0.01
