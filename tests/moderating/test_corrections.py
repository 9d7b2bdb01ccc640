"""`ohae train` where it adds corrections."""

import csv
import gc
import shutil
from pathlib import Path

import numpy as np
import pytest

import ohae
from ohae import OhaeError
from ohae.api.training import train
from ohae.corpora.records import Record
from ohae.models import loading
from ohae.models.detector import open_detector
from ohae.models.levels import OutputSettings
from ohae.models.saved import read_manifest, set_outputs, update_manifest
from ohae.moderate import reference
from ohae.moderate.corrections.figures import Figures, held_out
from ohae.moderate.sheets.triage import write_triage
from ohae.tables.labelled import LabelledText
from support.hashed import random_hashed

SLUR = "뿌꾸족"
CREDIT = "- `toy`: made by the Toy Institute, CC BY 4.0"
_RNG = np.random.default_rng(0)
_WORDS = ["".join(chr(ord("가") + code) for code in word) for word in _RNG.integers(0, 400, (3000, 2)) * 27]
_COMMON = "진짜 정말 너무 이거 그냥 있다 합니다 ㅋㅋ".split()


def sentences(count, seed):
    rng = np.random.default_rng(seed)
    parts = [[*rng.choice(_COMMON, 3), *(_WORDS[i] for i in rng.integers(0, len(_WORDS), 4))] for _ in range(count)]
    return [" ".join(rng.permutation(words)) for words in parts]


def with_slur(texts):
    return [f"{SLUR} {text}" for text in texts]


def scores(model, texts, output="hate"):
    return np.array([row.scores[output] for row in model.predict(texts)])


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("start")
    random_hashed().save(folder)
    set_outputs(
        folder,
        {
            "hate": OutputSettings(slope=0.5, intercept=-2.0, threshold=0.7),
            "toxic": OutputSettings(intercept=-2.0, threshold=0.9),
        },
    )
    update_manifest(folder, allow=["사과나무"], block=["금칙어"])
    (folder / "README.md").write_text(
        f"# Toy\n\n## Data and licences\n\n{CREDIT}\n\n## Old\n\n0.99\n", encoding="utf-8"
    )
    (folder / "LICENSE").write_text("Toy licence", encoding="utf-8")
    return folder


@pytest.fixture(autouse=True)
def _packaged(start, _in_an_empty_folder_with_a_packaged_toy, monkeypatch):
    monkeypatch.setattr(loading, "PACKAGED_FOLDER", start)


def test_fifty_corrections_of_one_class_change_those_texts_and_their_like_and_little_else(start):
    corrections, alike, others = with_slur(sentences(50, 1)), with_slur(sentences(50, 2)), sentences(300, 3)
    before, after = ohae.load(start), train(corrections, [1] * 50)
    assert scores(before, corrections + alike).max() < 0.7
    assert scores(after, corrections).min() >= 0.7
    assert np.mean(scores(after, alike) >= 0.7) >= 0.9
    assert abs(scores(after, others) - scores(before, others)).mean() < 0.04
    assert scores(after, corrections, "toxic").min() >= 0.9, "hate is toxic"
    assert (after.before.recall, after.after.rows, after.after.auc) == (0, 10, None)


def test_the_held_out_figures_come_from_a_model_that_never_saw_those_rows():
    texts, labels = sentences(200, 1), np.random.default_rng(0).random(200) < 0.5
    model = train(texts, labels)
    assert model.after.auc < 0.75
    assert np.array_equal(scores(model, texts) >= 0.7, labels)


def test_a_second_round_keeps_the_first_and_can_take_a_correction_back(tmp_path):
    first, second = sentences(5, 1), sentences(5, 2)
    train(first, [1] * 5, output=tmp_path / "one")
    model = train([*second, first[0]], [1] * 5 + [0], start=tmp_path / "one", output=tmp_path / "two")
    assert (scores(model, first + second) >= 0.7).tolist() == [False] + [True] * 9
    assert (tmp_path / "two/README.md").read_text(encoding="utf-8").count(CREDIT) == 1


def test_a_long_text_is_corrected_in_every_window(tmp_path):
    text = " ".join(sentences(60, 1))
    assert scores(train([text], [1], output=tmp_path / "one"), [text]) >= 0.7
    assert scores(train([text], [0], start=tmp_path / "one"), [text]) < 0.5


def test_the_saved_model_keeps_calibration_lists_and_credits_and_holds_no_text(start, tmp_path):
    texts = with_slur(sentences(10, 1))
    model = train(iter(texts), ["hate"] * 10)
    model.save(tmp_path)
    kept = {"threshold", "outputs", "allow", "block", "tasks"}
    assert read_manifest(tmp_path).model_dump(include=kept) == read_manifest(start).model_dump(include=kept)
    assert np.array_equal(scores(ohae.load(tmp_path), texts), scores(model, texts))
    card = (tmp_path / "README.md").read_text(encoding="utf-8")
    assert CREDIT in card and model.summary in card and "0.99\n" not in card
    assert (tmp_path / "LICENSE").read_text(encoding="utf-8") == "Toy licence"
    assert not any(SLUR.encode() in path.read_bytes() for path in tmp_path.rglob("*.*"))


def test_an_unsaved_model_and_a_failed_run_leave_no_files(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    model = train(["가나"], [1])
    assert len(list(tmp_path.iterdir())) == 1
    del model
    gc.collect()
    with pytest.raises(OhaeError):
        train(["가나"], [1], task="spam")
    assert not list(tmp_path.iterdir())


def test_a_model_of_another_kind_gets_corrections_beside_it_round_after_round(tmp_path):
    from ohae.models.settings import NgramSettings
    from ohae.training.ngram import fit_ngram

    rows = [Record("toy", text, text).labelled(hate="멍청이" in text) for text in ("너는 멍청이", "너는 친구")]
    settings = NgramSettings(shortest=1, longest=3, min_texts=1, inverse_penalty=100, balanced=False)
    fit_ngram(rows, ["hate"], settings).save(tmp_path / "zero")
    train(["친구 뿌꾸족"], [1], start=tmp_path / "zero", output=tmp_path / "one")
    model = train(["친구 쁘띠충"], [1], start=tmp_path / "one", output=tmp_path / "two")
    texts = ["친구 뿌꾸족", "친구 쁘띠충", "너는 멍청이"]
    assert (scores(ohae.load(tmp_path / "zero"), texts) >= 0.5).tolist() == [False, False, True]
    assert (scores(model, texts) >= 0.5).all()
    assert read_manifest(tmp_path / "two/members/start").kind == "ngram"


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_command_takes_a_sheet_in_which_only_some_rows_have_a_verdict(run, tmp_path, language):
    heading, yes, no = {"en": ("verdict", "hate", "not_hate"), "ko": ("판정", "혐오", "정상")}[language]
    hateful, harmless, unread = with_slur(sentences(10, 1)), sentences(10, 2), sentences(5, 3)
    verdicts = dict.fromkeys(hateful, yes) | dict.fromkeys(harmless, no)
    (tmp_path / "comments.txt").write_text("\n".join(hateful + harmless + unread), encoding="utf-8")
    write_triage(open_detector(None), tmp_path / "comments.txt", tmp_path / "sheet.csv", language=language)
    with (tmp_path / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {heading: verdicts.get(row["text"], "")} for row in csv.DictReader(file)]
    with (tmp_path / "sheet.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    printed = run("train sheet.csv --output model").stdout
    assert "20 labelled rows (10 `hate`, 10 `toxic`)" in printed
    assert "agree with 20 of these rows; before, they agreed with 10" in printed
    assert "| 0.500 > 1.000 | 0.000 > 1.000 | 0.000 > 0.000 |" in printed
    assert (scores(ohae.load(tmp_path / "model"), hateful + harmless) >= 0.7).tolist() == [True] * 10 + [False] * 10


def test_the_command_takes_the_label_options_and_another_output(run, start, tmp_path):
    (tmp_path / "rows.tsv").write_text("0,3\t뿌꾸족 물러가라\n8\t좋은 아침\n", encoding="utf-8")
    layout = "--no-header --column 2 --label-column 1 --not-hate-value 8 --other-labels hate --label-separator ,"
    run(f"train rows.tsv --output model --task toxic {layout}")
    model, texts = ohae.load(tmp_path / "model"), ["뿌꾸족 물러가라", "좋은 아침"]
    assert (scores(model, texts, "toxic") >= 0.9).tolist() == [True, False]
    assert scores(model, texts[:1]) == pytest.approx(scores(ohae.load(start), texts[:1]), abs=0.01)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"labels": [1]}, "2 texts but 1 labels"),
        ({"labels": None}, "a label for each text"),
        ({"labels": [1, 7]}, "row 2.*unknown label"),
        ({"texts": "가나"}, "must be a list"),
        ({"task": "spam"}, "no output 'spam'; it has hate, toxic"),
        ({"new_outputs": ["spam"], "labels": ["정상", "혐오"]}, "no row is labelled 'spam'"),
        ({"new_outputs": ["Off topic"]}, "one word in lower case"),
        ({"new_outputs": ["욕설"]}, "already means something"),
        ({"new_outputs": ["block"]}, "already means something"),
        ({"hold_out": float("nan")}, "from 0 to 0.5"),
        ({"start": "/no/such/model"}, "does not exist"),
        ({"settings": {"epochs": 1}}, "for fine-tuning an encoder"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(tmp_path, arguments, message):
    with pytest.raises(OhaeError, match=message):
        train(**{"texts": ["가", "나"], "labels": [1, 0], "output": tmp_path / "model"} | arguments)
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize("stored", ["0.1/model", "0.2/model", "0.2/corrected", "0.2/by_sentence", "0.2/exported"])
def test_a_model_of_an_earlier_release_learns_a_word_and_an_output_and_stands_alone(stored):
    shutil.copytree(Path(__file__).parents[1] / "releases" / stored, "old")
    texts, others = [*with_slur(sentences(10, 1)), "대출 상담"], sentences(50, 3)
    before = scores(ohae.load("old"), others)
    train(texts, ["hate"] * 10 + ["spam"], start="old", new_outputs=["spam"], keep_weights=True, output="new")
    shutil.rmtree("old")
    model = ohae.load("new")
    assert all("hate" in each.flags for each in model.predict(with_slur(sentences(10, 2))))
    assert [("spam" in each.flags) for each in model.predict(texts[-2:])] == [False, True]
    assert scores(model, others) == pytest.approx(before, abs=0.03)


def test_a_model_that_would_flag_everything_is_saved_only_by_force(run):
    lines = Path(reference.__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    Path("rows.tsv").write_text(
        "\n".join(line.replace("00\t", "1\t") for line in lines if line[:3] in ("lab", "00\t")), encoding="utf-8"
    )
    with pytest.raises(OhaeError, match=r"`hate` would flag \d+ of \d+ harmless reference texts.*--force"):
        train("rows.tsv", output="model")
    assert not Path("model").exists()
    assert "Warning: `hate` would flag" in run("train rows.tsv --output model --force").stdout


def test_a_folder_that_holds_anything_is_not_overwritten(start):
    with pytest.raises(OhaeError, match="is not empty"):
        train(["가"], [1], output=start)


def test_copies_of_a_text_are_held_out_together_and_each_class_gives_its_share():
    records = [LabelledText(f"{index // 2}번", {"hate": index < 20}) for index in range(100)]
    held = held_out(records, "hate", 0.2, seed=0)
    assert (held[:20].sum(), held[20:].sum()) == (4, 16)
    assert np.array_equal(held[::2], held[1::2])


def test_figures_match_a_count_by_hand():
    figures = Figures.of(np.array([True, True, False, False, False]), np.array([0.9, 0.4, 0.4, 0.5, 0.1]), 0.5)
    assert figures == Figures(rows=5, accuracy=0.6, recall=0.5, false_positive_rate=1 / 3, auc=4.5 / 6)
