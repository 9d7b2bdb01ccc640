from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from ohae.corpora.tasks import beep_heads
from ohae.errors import OhaeError
from ohae.models.encoder.network import Network
from ohae.models.encoder.scorer import EncoderScorer
from ohae.models.heads import heads_of
from ohae.training.loop import train
from ohae.training.mitigations.soc import Soc
from ohae.training.optimiser import Optimiser
from ohae.training.rows import epoch_batches, oversampled, target_weights
from ohae.training.step import Step
from support import checkpoints
from support.shortcut import PHRASES, RECORDS, settings


def occlusion_effects(model, contexts):
    return Step(model, [], None, slice(None)).effects(contexts)


def importance(trained):
    return occlusion_effects(trained.model, PHRASES).abs().mean().item()


@pytest.mark.parametrize("occurrences", [None, 2])
def test_the_penalty_shrinks_a_keywords_importance_and_alpha_zero_does_not(encoder, occurrences):
    def run(*alphas):
        penalties = [Soc(keywords="toy", alpha=a, occurrences=occurrences) for a in alphas]
        return importance(train(encoder, ["hate"], RECORDS, RECORDS, settings(), 0, penalties))

    plain = run()
    assert plain > 0.5
    assert run(0) == plain
    assert run(1) < plain / 10


def test_effects_match_the_protocol_and_carry_the_gradient_of_both_terms(encoder):
    model = EncoderScorer(encoder, settings(), {"hate": ("not_hate", "hate")})
    text = PHRASES[0].text
    [effect] = occlusion_effects(model, PHRASES[:1])
    whole, occluded = np.diff(model.logits([text, text], [[], [(0, 2)]])["hate"])[:, 0]
    assert effect.item() == pytest.approx(whole - occluded, abs=1e-5)
    # With a linear head, φ = (w₁ − w₀) · (h − h occluded), so its gradient in w₁ is that difference of features.
    effect.backward()
    features, _ = model.window_features([text, text], [[], [(0, 2)]])
    np.testing.assert_allclose(model.network.head[-1].weight.grad[1], features[0] - features[1], atol=1e-5)


@pytest.mark.parametrize("kind", ["kobert", "soongsil", "klue_roberta", "kcelectra"])
@pytest.mark.parametrize("head", ["two_layer", "stock"])
def test_each_of_the_papers_architectures_learns_two_tasks(tmp_path, kind, head):
    chosen = settings(pooling="cls", head=head, epochs=40, oversample=True)
    trained = train(checkpoints.prepared(kind, tmp_path), beep_heads(["gender", "hate"]), RECORDS, RECORDS, chosen, 0)
    assert trained.valid["macro_f1"] == 1


def test_a_frozen_encoder_is_run_once_and_left_unchanged(encoder, monkeypatch):
    rows_seen, features = [], Network.features
    monkeypatch.setattr(Network, "features", lambda s, ids, mask: rows_seen.append(len(ids)) or features(s, ids, mask))
    trained = train(encoder, ["hate"], RECORDS, RECORDS[4:12], settings(frozen=True, learning_rate=0.05), 0)
    assert sum(rows_seen) == 16 + 8
    assert trained.valid["auc"] == 1
    original = load_file(encoder / "model.safetensors")
    for name, value in trained.model.network.transformer.state_dict().items():
        assert torch.equal(value, original[name])


def test_the_best_validation_is_kept_not_the_last(encoder):
    flipped = [record.labelled(hate=bool(i % 3)) for i, record in enumerate(RECORDS)]
    trained = train(encoder, ["hate"], RECORDS, flipped, settings(validate_every=1, select_by="auc"), 0)
    aucs = [point["valid_auc"] for point in trained.curve]
    assert trained.valid["auc"] == max(aucs) > aucs[-1]
    margins = np.diff(trained.model.logits([record.text for record in flipped])["hate"])[:, 0]
    hate = np.array([record.labels["hate"] for record in flipped])
    assert (margins[hate][:, None] > margins[~hate]).mean() == pytest.approx(max(aucs))


def test_a_loss_that_is_not_finite_stops_training(encoder):
    with pytest.raises(OhaeError, match="not finite at step 1"):
        train(encoder, ["hate"], RECORDS, RECORDS, settings(), 0, [SimpleNamespace(penalty=lambda _: float("nan"))])


def test_the_schedules(encoder):
    network = Network(encoder, settings(), 2, pretrained=False)
    linear = Optimiser(network, settings(learning_rate=0.6, warmup=0.4), 5, [0])
    assert [linear.rate(step) for step in range(1, 6)] == pytest.approx([0.3, 0.6, 0.45, 0.3, 0.15])
    halving, rates = Optimiser(network, settings(learning_rate=0.8, schedule="halve_on_drop"), 5, [0]), []
    for score in (0.5, 0.4, 0.45, 0.45, 0.3):
        halving.validated(score)
        rates.append(halving.rate(1))
    assert rates == [0.8, 0.4, 0.4, 0.4, 0.2]


def test_oversampling_repeats_rarer_classes_a_whole_number_of_times():
    labels = np.array([0] * 9 + [1] * 2 + [2] * 4)
    assert np.bincount(oversampled(labels)).tolist() == [1] * 9 + [4] * 2 + [2] * 4


def test_length_grouping_uses_every_row_once_with_less_padding():
    lengths = np.random.default_rng(0).integers(3, 80, 1000)
    padded = []
    for given in (None, lengths):
        batches = epoch_batches(np.arange(1000), 16, given, np.random.default_rng(0))
        assert sorted(np.concatenate(batches)) == list(range(1000))
        padded.append(sum(len(batch) * lengths[batch].max() for batch in batches))
    assert padded[1] < 1.1 * lengths.sum() < padded[0]


def test_a_row_teaches_only_the_outputs_that_it_is_labelled_for():
    labels = [{"hate": True, "toxic": True}, {"toxic": False}, {}]
    rows = [RECORDS[0].tagged(labels=each, weight=weight) for each, weight in zip(labels, (1, 3, 1), strict=True)]
    weights = target_weights(rows, heads_of(["hate", "toxic"]), {}, balanced=False)
    assert (2 * weights).tolist() == [[0, 1, 0, 1], [0, 0, 3, 0], [0, 0, 0, 0]]


def test_two_outputs_are_learned_from_rows_that_each_have_only_one(encoder):
    # Were a missing label read as "no", two thirds of the rows with 여자 would teach that it is not profane.
    swearing = [r.tagged(labels={"profanity": r.labels["hate"]}) for r in RECORDS]
    tasks = ["hate", "profanity"]
    valid = [r.labelled(profanity=r.labels["hate"]) for r in RECORDS]
    model = train(encoder, tasks, RECORDS * 2 + swearing, valid, settings(epochs=10), 0).model
    for logits in model.logits([record.text for record in RECORDS]).values():
        assert logits.argmax(axis=1).tolist() == [record.labels["hate"] for record in RECORDS]
