import doctest
import subprocess
import sys
from importlib.metadata import version

import pandas as pd
import pytest

import ohae
from ohae.explain.drawing import DrawnExplanation
from ohae.models import loading
from support.tiny import INSULT, tiny_ngram
from support.toys import saved_word_model


def imported_by(statement):
    code = f"import sys; before = set(sys.modules); {statement}; print(*set(sys.modules) - before)"
    names = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True).stdout
    return {name for name in names.split() if name.partition(".")[0] not in sys.stdlib_module_names}


def test_importing_the_package_loads_no_library():
    assert imported_by("import ohae") == {"ohae", "ohae.errors"}


def test_the_command_starts_without_the_heavy_libraries():
    assert not imported_by("import ohae.cli.main") & {"numpy", "torch", "transformers", "matplotlib", "dvc"}


def test_scoring_an_ngram_model_loads_no_heavy_library(tmp_path):
    loaded = imported_by(f"import ohae; ohae.load({str(tiny_ngram(tmp_path))!r}).predict(['가'])")
    assert not loaded & {"torch", "transformers", "onnxruntime", "matplotlib", "konlpy", "ohae.plots", "ohae.explain"}


def test_scoring_by_a_function_needs_neither_scipy_nor_scikit_learn():
    assert not imported_by("import ohae; ohae.load(lambda texts: [1]).predict(['가'])") & {"scipy", "sklearn"}


@pytest.mark.parametrize(
    "public",
    [
        *(ohae.load, ohae.calibrate, ohae.Calibration, ohae.FlaggedSpan, DrawnExplanation),
        *(ohae.Model, ohae.Model.predict, ohae.Model.explain, ohae.Model.triage, ohae.Model.rows_to_label),
        *(ohae.Prediction, ohae.Prediction.as_dict),
    ],
)
def test_the_example_in_a_docstring_runs(public, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [example] = doctest.DocTestFinder(recurse=False).find(public, globs={})
    results = doctest.DocTestRunner(verbose=False).run(example)
    assert results.attempted and not results.failed


def test_a_prediction_is_compared_and_hashed_by_its_text_score_and_label():
    assert set(ohae.load(lambda texts: [0.7]).predict(["가", "가"])) == {ohae.Prediction("가", 0.7, "hate")}


def test_a_data_frame_is_refused_but_its_column_is_scored():
    model, table = ohae.load(lambda texts: [0.7] * len(texts)), pd.DataFrame({"text": ["가", "나"]}, index=[5, 3])
    assert [row.text for row in model.predict(table["text"])] == ["가", "나"]
    for whole in (table, table.to_dict("list"), table.to_dict("series"), {"text": table["text"].to_numpy()}):
        with pytest.raises(ohae.OhaeError, match="give its column"):
            model.predict(whole)


@pytest.mark.parametrize("value", [3, "author", [0.1, 0.2], pd.Series([0.1, 0.2]), {"label": "hate"}])
def test_a_dict_that_has_no_column_of_texts_is_scored_by_its_keys(value):
    assert [row.text for row in ohae.load(lambda texts: [0.7]).predict({"가": value})] == ["가"]


def test_every_public_name_resolves_and_no_other_does():
    assert all(getattr(ohae, name) for name in ohae.__all__)
    assert ohae.__version__ == version("ohae")
    assert not hasattr(ohae, "open_detector")


def test_with_no_model_named_the_packaged_one_opens(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "PACKAGED_FOLDER", tmp_path)
    with pytest.raises(ohae.OhaeError, match="no packaged model"):
        ohae.load()
    saved_word_model(tmp_path)
    assert ohae.load().name == "packaged"
    assert [row.label for row in ohae.load(task="toxic").predict(["바보", "안녕"])] == ["toxic", "not_toxic"]


def test_a_moved_model_predicts_in_order(tmp_path):
    model = ohae.load(tiny_ngram(tmp_path / "before").rename(tmp_path / "after"))
    texts = [INSULT, "\u200b ", "우리 친구", INSULT]
    predictions = model.predict(iter(texts))

    assert [row.text for row in predictions] == texts
    assert [row.label for row in predictions] == ["hate", None, "not_hate", "hate"]
    assert model.predict(INSULT) == predictions[:1]
    assert model.predict([]) == []


def test_a_threshold_overrides_the_models_own():
    model = ohae.load(lambda texts: [0.7] * len(texts))
    assert model.threshold == 0.5
    assert model.predict(["가"], threshold=0.7) == [ohae.Prediction("가", 0.7, "hate")]
    assert model.predict(["가"], threshold=0.71) == [ohae.Prediction("가", 0.7, "not_hate")]


def test_mistakes_raise_the_packages_error():
    model = ohae.load(lambda texts: [0.7] * len(texts))
    with pytest.raises(ohae.OhaeError, match="one is nan"):
        model.predict(["가", float("nan")])
    with pytest.raises(ohae.OhaeError, match="not 70"):
        model.predict(["가"], threshold=70)
    with pytest.raises(ohae.OhaeError, match="not int"):
        ohae.load(3)
    for call in (model.predict, model.explain):
        with pytest.raises(ohae.OhaeError, match="not NoneType"):
            call(None)
