import shutil

import numpy as np
import pytest
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from ohae.corpora.records import Record
from ohae.corpora.tasks import CLASSES, class_indices
from ohae.errors import OhaeError
from ohae.files import read_json, write_json
from ohae.models.boosted import fit_trees, save_boosted, tree_logits
from ohae.models.encoder.scorer import EncoderScorer
from ohae.models.encoder.tokens import worst_windows
from ohae.models.loading import load_scorer
from ohae.models.ngram import jamo
from ohae.models.settings import Architecture, BoostSettings, NgramSettings
from ohae.training.ngram import fit_ngram
from support import checkpoints

TEXTS = ["오늘 친구와 여자 배구를 봤다", "좋다", "노인 복지관에 새 강좌가 열렸습니다"]
TASKS = {task: CLASSES[task] for task in ("gender", "hate")}


@pytest.fixture(scope="module")
def encoders(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoders")
    return {kind: checkpoints.prepared(kind, folder) for kind in checkpoints.BUILDERS}


def untrained(folder, **architecture):
    torch.manual_seed(0)
    return EncoderScorer(
        folder, Architecture(**{"pooling": "mean", "head": "linear", "dropout": 0.1} | architecture), TASKS
    )


@pytest.mark.parametrize("kind", checkpoints.BUILDERS)
@pytest.mark.parametrize("head", ["two_layer", "stock"])
def test_a_saved_model_scores_the_same_after_it_is_moved(encoders, tmp_path, kind, head):
    model = untrained(encoders[kind], pooling="cls", head=head)
    model.save(tmp_path / "saved")
    loaded = load_scorer((tmp_path / "saved").rename(tmp_path / "moved"))
    assert loaded.heads == TASKS
    np.testing.assert_array_equal(loaded.logits(TEXTS)["hate"], model.logits(TEXTS)["hate"])
    assert {path.suffix for path in (tmp_path / "moved").iterdir()} == {".json", ".safetensors"}


@pytest.mark.parametrize("kind", ["klue_bert", "kcelectra", "klue_roberta", "multilingual"])
def test_the_stock_head_is_the_one_that_transformers_runs(encoders, kind):
    model = untrained(encoders[kind], pooling="cls", head="stock")
    theirs = model.network.transformer(input_ids=model.encoder.tokenizer(TEXTS[0], return_tensors="pt").input_ids)
    ours = model.logits(TEXTS[:1])
    np.testing.assert_allclose(np.hstack([ours["gender"], ours["hate"]]), theirs.logits.detach(), atol=1e-6)


@pytest.mark.parametrize(("kind", "first_position"), [("klue_bert", 0), ("multilingual", 2)])
def test_occlusion_is_padding_that_leaves_other_positions_alone(encoders, kind, first_position):
    model = untrained(encoders[kind], pooling="cls")
    tokenizer = model.encoder.tokenizer
    encoded = tokenizer(TEXTS[0], return_tensors="pt", return_offsets_mapping=True)
    covered = (encoded.offset_mapping[..., 0] < 9) & (encoded.offset_mapping[..., 1] > 7)
    assert tokenizer.decode(encoded.input_ids[covered]).replace(" ", "").strip("▁").replace("##", "") == "여자"
    expected = model.network.transformer(
        input_ids=encoded.input_ids.masked_fill(covered, tokenizer.pad_token_id),
        attention_mask=(~covered).long(),
        position_ids=torch.arange(covered.shape[1])[None] + first_position,
    )[0][:, 0]
    features, _ = model.window_features(TEXTS[:1], [[(7, 9)]])
    np.testing.assert_allclose(features, expected.detach(), atol=1e-5)


def test_a_text_scores_the_same_alone_and_among_others(encoders):
    model = untrained(encoders["multilingual"])
    alone = np.vstack([model.logits([text])["hate"] for text in TEXTS])
    np.testing.assert_allclose(model.logits(TEXTS)["hate"], alone, atol=1e-5)


@pytest.mark.parametrize("kind", checkpoints.BUILDERS)
def test_text_that_spells_a_special_token_stays_text(encoders, kind):
    encoder = untrained(encoders[kind]).encoder
    [tokens] = encoder.truncated(["[SEP] [PAD] <pad> </s> 미국 똠"])
    tokenizer = encoder.tokenizer
    assert not {tokenizer.pad_token_id, tokenizer.sep_token_id} & set(tokens.ids[1:-1])


def test_windows_cover_a_long_text_to_its_end(encoders):
    text = "오늘 친구와 영화를 봤다 " * 9 + "끝"
    [windows] = untrained(encoders["klue_bert"], max_tokens=16).encoder.windows([text])
    assert {len(window.ids) for window in windows} == {16}
    covered = {i for window in windows for start, end in window.offsets for i in range(start, end)}
    assert covered == {i for i, character in enumerate(text) if character != " "}


def test_the_least_harmless_window_decides():
    logits = np.array([[2.0, 0], [0, 3], [5, 6], [1, 0]])
    np.testing.assert_array_equal(worst_windows(logits, [3, 1]), [[0, 3], [1, 0]])


def labelled_records():
    rows = [line.split("\t") for line in (checkpoints.SAMPLE / "comments.tsv").read_text("utf-8").splitlines()[1:]]
    return [Record("sample", text, text, {"gender": gender, "hate": hate}) for text, gender, _, hate, _ in rows]


@pytest.mark.parametrize("task", TASKS)
def test_a_saved_ngram_model_gives_scikit_learns_probabilities(tmp_path, task):
    records = labelled_records()
    settings = NgramSettings(shortest=2, longest=3, min_texts=2, inverse_penalty=4, balanced=False)
    model = fit_ngram(records, TASKS, settings)
    model.save(tmp_path)
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 3), preprocessor=jamo, sublinear_tf=True, min_df=2)
    features = vectorizer.fit_transform([record.text for record in records])
    expected = LogisticRegression(C=4, max_iter=1000).fit(features, class_indices(records, task))
    ours = torch.tensor(load_scorer(tmp_path).logits(TEXTS)[task]).softmax(dim=1)
    np.testing.assert_allclose(ours, expected.predict_proba(vectorizer.transform(TEXTS)), atol=1e-6)
    hidden = model.logits(TEXTS[:1], [[(7, 9)]])[task]
    np.testing.assert_allclose(hidden, model.logits(["오늘 친구와 배구를 봤다"])[task])


def test_a_boosted_model_holds_its_encoder_and_fits_its_rows(encoders, tmp_path):
    model, records = untrained(encoders["klue_bert"]), labelled_records()
    model.save(tmp_path / "encoder")
    texts = [record.text for record in records]
    features, _ = model.window_features(texts)
    settings = BoostSettings(member="encoder", trees=30, depth=4, learning_rate=0.5, column_share=1)
    trees = {task: fit_trees(features, class_indices(records, task), len(TASKS[task]), settings) for task in TASKS}
    save_boosted(tmp_path / "boosted", tmp_path / "encoder", trees)
    shutil.rmtree(tmp_path / "encoder")
    logits = load_scorer(tmp_path / "boosted").logits(texts)
    for task in TASKS:
        np.testing.assert_allclose(logits[task], tree_logits(trees[task], features))
        assert (logits[task].argmax(axis=1) == class_indices(records, task)).mean() > 0.95


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "config.json", "ohae.json"])
def test_a_cut_off_file_is_reported_as_damage(encoders, tmp_path, name):
    untrained(encoders["klue_bert"]).save(tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:40])
    with pytest.raises(OhaeError, match=r"damaged|ohae.json is not valid JSON"):
        load_scorer(tmp_path)


def test_a_newer_format_asks_for_an_upgrade(encoders, tmp_path):
    untrained(encoders["klue_bert"]).save(tmp_path)
    write_json(tmp_path / "ohae.json", read_json(tmp_path / "ohae.json") | {"format_version": 99})
    with pytest.raises(OhaeError, match="format 99: upgrade"):
        load_scorer(tmp_path)
