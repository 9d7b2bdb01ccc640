import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from scipy.special import expit, logit, softmax
from transformers import pipeline

from ohae.corpora.tasks import CLASSES
from ohae.errors import OhaeError
from ohae.files import read_json, write_json
from ohae.models.combined import Combination, save_combined
from ohae.models.detector import Detector, open_detector
from ohae.models.encoder import hugging_face
from ohae.models.levels import OutputSettings
from ohae.models.loading import load_scorer
from ohae.models.saved import set_outputs
from support.tiny import tiny_checkpoint, tiny_classifier, tiny_model, tiny_ngram
from support.toys import WordModel

TEXTS = ["우리 동네에 외국인 친구가 이사를 왔다.", "네", "노인 복지관이 문을 열었다"]
MANY = ("clean", "여성/가족", "Insult")


@pytest.fixture(scope="module")
def member(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("members") / "one", CLASSES)


@pytest.fixture
def hub_calls(monkeypatch):
    """Stands in for a Hub that cannot be reached."""
    calls = []

    def refuse(url, timeout):
        calls.append(url)
        raise ConnectionError("no route\nsecond line")

    monkeypatch.setattr(hugging_face, "get_hf_file_metadata", refuse)
    return calls


def edit(path, **changes):
    write_json(path, read_json(path) | changes)


def refusal(*arguments, **options):
    with pytest.raises(OhaeError) as caught:
        open_detector(*arguments, **options)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def by_pipeline(folder):
    answers = pipeline("text-classification", str(folder), top_k=None, device="cpu")(TEXTS)
    return [{entry["label"]: entry["score"] for entry in answer} for answer in answers]


def test_a_saved_model_brings_its_threshold_and_sampler(tmp_path):
    folder = tiny_ngram(tmp_path / "model")
    assert open_detector(folder).sampler is None
    (folder / "sampler").mkdir()
    edit(folder / "ohae.json", threshold=0.8)
    detector = open_detector(str(folder))

    assert (detector.threshold, detector.sampler) == (0.8, folder.resolve() / "sampler")
    assert detector.outputs == ("hate",)
    logits = load_scorer(folder).logits(TEXTS)["hate"]
    assert detector.margins(TEXTS) == pytest.approx(logits[:, 1] - logits[:, 0])
    assert detector.scores([]).shape == (0,)


@pytest.mark.parametrize(
    ("options", "task", "columns"),
    [({}, "hate", [1, 2]), ({"hate_labels": "HATE"}, "hate", [2]), ({"task": "gender"}, "gender", [1])],
)
def test_a_score_is_the_probability_of_the_chosen_classes(member, options, task, columns):
    expected = softmax(load_scorer(member).logits(TEXTS)[task], axis=1)[:, columns].sum(axis=1)
    assert open_detector(member, **options).scores(TEXTS) == pytest.approx(expected)


def test_each_output_has_its_own_calibration_and_threshold(tmp_path):
    tiny_model(tmp_path, ("hate", "gender"))
    settings = {
        "hate": OutputSettings(slope=2, intercept=-1, threshold=0.3),
        "gender": OutputSettings(slope=0.5, threshold=0.9),
    }
    set_outputs(tmp_path, settings)
    hate, gender = (np.diff(logits)[:, 0] for logits in load_scorer(tmp_path).logits(TEXTS).values())
    expected = {"hate": 2 * hate - 1, "gender": gender / 2}

    for task, output in [(None, "hate"), ("hate", "hate"), ("gender", "gender")]:
        detector = open_detector(tmp_path, task=task)
        assert detector.thresholds == {"hate": 0.3, "gender": 0.9}
        assert detector.margin_table(TEXTS) == pytest.approx(np.column_stack(list(expected.values())))
        assert detector.threshold == settings[output].threshold
        assert detector.scores(TEXTS) == pytest.approx(expit(expected[output]))
    assert "its harmless one" in refusal(tmp_path, ["not_hate"])
    assert "'hate', 'gender'" in refusal(tmp_path, task="toxic")


@pytest.mark.parametrize("weight", [np.nan, np.inf])
def test_a_score_that_is_not_finite_is_refused(weight):
    detector = Detector("broken", WordModel({"친구": weight}))
    assert detector.scores(["우리"]).tolist() == [0.5]
    with pytest.raises(OhaeError, match=r"broken .* not finite"):
        detector.scores(["우리", "친구"])


def test_an_ensemble_opens_like_any_saved_model(member, tmp_path):
    save_combined(tmp_path, [Combination(task="bias", rule="logits", weights={"one": 1})], member.parent)
    assert open_detector(tmp_path).scores(TEXTS) == pytest.approx(open_detector(member, task="bias").scores(TEXTS))


def test_a_wrong_choice_lists_the_right_ones(member):
    assert "'gender', 'bias', 'hate'" in refusal(member, task="spam")
    assert "'none', 'offensive', 'hate'" in refusal(member, ["rude"])
    assert "leave one out" in refusal(member, CLASSES["hate"])


@pytest.mark.parametrize("name", ["ohae.json", "config.json", "tokenizer.json", "model.safetensors"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:40])])
def test_a_damaged_model_is_named_in_one_line(member, tmp_path, name, damage):
    folder = shutil.copytree(member, tmp_path / "broken")
    damage(folder / name)
    assert str(folder) in refusal(folder)


@pytest.mark.parametrize(
    ("change", "message"), [({"format_version": 99}, "upgrade ohae"), ({"threshold": "high"}, "threshold")]
)
def test_a_manifest_that_cannot_be_followed_is_refused(tmp_path, change, message):
    edit(tiny_ngram(tmp_path) / "ohae.json", **change)
    assert message in refusal(tmp_path)


@pytest.mark.parametrize("path", ["relase", "data/relase", "dta/models/release", "./a", "data", Path("owner/model")])
def test_a_mistyped_path_never_reaches_the_hub(tmp_path, monkeypatch, hub_calls, path):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    assert str(Path(path)) in refusal(path)
    assert hub_calls == []


def test_without_the_hub_a_name_is_tried_once_and_then_found_in_the_cache(tmp_path, monkeypatch, hub_calls):
    monkeypatch.setattr(hugging_face.constants, "HF_HUB_CACHE", str(tmp_path))
    assert "owner/model is not a folder" in refusal("owner/model")
    assert len(hub_calls) == 1

    commit, cached = "a" * 40, tmp_path / "models--owner--model"
    folder = tiny_classifier(cached / "snapshots" / commit)
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text(commit, encoding="utf-8")
    assert open_detector("owner/model").scores(TEXTS) == pytest.approx(open_detector(folder).scores(TEXTS))


@pytest.mark.parametrize(
    ("model_type", "labels"),
    [("bert", ("hate", "none")), ("roberta", ("none", "hate")), ("distilbert", ("hate",))],
)
def test_a_hugging_face_classifier_scores_as_its_pipeline_does(tmp_path, model_type, labels):
    detector = open_detector(tiny_classifier(tmp_path, labels, model_type=model_type))
    assert detector.scores(TEXTS) == pytest.approx([row["hate"] for row in by_pipeline(tmp_path)], abs=1e-5)
    assert detector.scores(["가 " * 500]).shape == (1,), "windows must fit the model's positions"


def test_a_classifier_that_reads_the_last_token_is_not_padded(tmp_path):
    tiny_classifier(tmp_path, model_type="gpt2", pad_token_id=None)
    edit(tmp_path / "tokenizer.json", post_processor=None)
    edit(tmp_path / "tokenizer_config.json", tokenizer_class="PreTrainedTokenizerFast")
    detector = open_detector(tmp_path)

    assert detector.scores(TEXTS) == pytest.approx([row["hate"] for row in by_pipeline(tmp_path)], abs=1e-5)
    assert detector.margins(["우리 친구", "친구"], [[(2, 5)], [(0, 2)]]) == pytest.approx(
        detector.margins(["우리", ""])
    )


@pytest.mark.parametrize(("problem", "join"), [(None, sum), ("multi_label_classification", max)])
def test_many_labels_must_be_chosen_from(tmp_path, problem, join):
    tiny_classifier(tmp_path, MANY, problem_type=problem)
    assert "'clean', '여성/가족', 'Insult'" in refusal(tmp_path)
    expected = [join([row["여성/가족"], row["Insult"]]) for row in by_pipeline(tmp_path)]
    assert open_detector(tmp_path, ["여성/가족", "insult"]).scores(TEXTS) == pytest.approx(expected, abs=1e-5)


def test_nameless_labels_are_not_guessed(tmp_path):
    assert "'LABEL_0', 'LABEL_1'" in refusal(tiny_classifier(tmp_path, ("LABEL_0", "LABEL_1")))


def test_a_long_text_takes_its_worst_window(tmp_path):
    detector = open_detector(tiny_classifier(tmp_path, max_position_embeddings=10))
    mild, worst = sorted(["가 " * 8, "나 " * 8], key=lambda text: detector.scores([text])[0])
    assert detector.scores([mild * 5 + worst])[0] > detector.scores([worst])[0] - 1e-6 > detector.scores([mild * 6])[0]


def test_an_occluded_word_has_no_effect(tmp_path):
    detector, texts = open_detector(tiny_classifier(tmp_path)), ["우리 여성 친구", "우리 난민 친구"]
    assert np.ptp(detector.margins(texts, [[(3, 5)]] * 2)) < 1e-6 < 1e-3 < np.ptp(detector.margins(texts))
    masked, deleted = detector.margins([texts[0], "우리 친구"], [[(3, 5)], []])
    assert masked != pytest.approx(deleted, abs=1e-4), "the other tokens keep their positions"


BART = {"decoder_layers": 1, "decoder_attention_heads": 2, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16}


@pytest.mark.parametrize(
    ("model_type", "config"),
    [("bart", BART | {"init_std": 0.3, "eos_token_id": 3}), ("convbert", {"embedding_size": 16})],
)
def test_a_span_is_deleted_where_the_mask_does_not_hide_it(tmp_path, model_type, config):
    detector = open_detector(tiny_classifier(tmp_path, model_type=model_type, **config))
    occluded = detector.margins(["우리 여성 친구", "우리 난민 친구"], [[(3, 5)]] * 2)
    assert occluded == pytest.approx(detector.margins(["우리 친구"] * 2), abs=1e-5)
    assert detector.scores(TEXTS) == pytest.approx([row["hate"] for row in by_pipeline(tmp_path)], abs=1e-5)


def test_what_would_score_at_random_is_refused(tmp_path):
    assert "not a sequence classifier" in refusal(tiny_checkpoint(tmp_path / "bare"), ["LABEL_1"])

    weights = tiny_classifier(tmp_path / "headless") / "model.safetensors"
    kept = {name: torch.clone(value) for name, value in load_file(weights).items() if "classifier" not in name}
    save_file(kept, weights.with_suffix(".new"))
    weights.with_suffix(".new").replace(weights)
    assert "no weights for classifier" in refusal(weights.parent)

    (tiny_classifier(tmp_path / "wordless") / "tokenizer.json").unlink()
    assert "tokenizer" in refusal(tmp_path / "wordless")


def test_a_models_own_code_is_never_run(tmp_path):
    tiny_classifier(tmp_path)
    (tmp_path / "own.py").write_text(f"open({json.dumps(str(tmp_path / 'ran'))}, 'w')", encoding="utf-8")
    edit(tmp_path / "config.json", model_type="own", auto_map={"AutoConfig": "own.Config"})
    assert "never runs" in refusal(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_a_function_keeps_its_scores_and_is_occluded_by_deletion():
    def lookup(texts):
        return [{"가나다라": 0.7, "가라": 0.2, "": 0, "라": 1}[text] for text in texts]

    detector = open_detector(lookup)
    assert detector.name == "lookup"
    assert detector.scores(["가나다라", "", "라"]).tolist() == [0.7, 0, 1]
    assert np.isfinite(detector.margins(["", "라"])).all()
    assert detector.margins(["가나다라"], [[(1, 3), (2, 3)]]) == pytest.approx([logit(0.2)])


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([0.5], "one score per text"),
        ([[0.5, 0.5]] * 2, "one score per text"),
        ([0.5, 1.5], "from 0 to 1"),
        ([0.5, float("nan")], "from 0 to 1"),
        ([{"score": 0.5}] * 2, "list of numbers"),
    ],
)
def test_a_function_must_return_a_probability_per_text(answer, message):
    with pytest.raises(OhaeError, match=message):
        open_detector(lambda texts: answer).scores(["가", "나"])
