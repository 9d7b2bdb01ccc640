import subprocess
import sys
from importlib.metadata import version

import pytest

import ohae
from support.tiny import INSULT, tiny_ngram


def imported_by(statement):
    code = f"import sys; before = set(sys.modules); {statement}; print(*set(sys.modules) - before)"
    names = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True).stdout
    return {name for name in names.split() if name.partition(".")[0] not in sys.stdlib_module_names}


def test_importing_the_package_loads_no_library():
    assert imported_by("import ohae") == {"ohae", "ohae.errors"}


def test_the_command_starts_without_the_heavy_libraries():
    assert not imported_by("import ohae.cli.main") & {"numpy", "torch", "transformers", "matplotlib", "dvc"}


def test_every_public_name_resolves_and_no_other_does():
    assert all(getattr(ohae, name) for name in ohae.__all__)
    assert ohae.__version__ == version("ohae")
    assert not hasattr(ohae, "open_detector")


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
