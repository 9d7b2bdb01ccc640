"""Reported figures against scikit-learn, and the submission file."""

import csv

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

from ohae.metrics.intervals import BootstrapSettings, resamples
from ohae.papers.ensembles.figures import task_figures
from ohae.papers.ensembles.page import write_submission


def test_figures_and_paired_intervals_agree_with_scikit_learn():
    labels, model, reference = np.random.default_rng(0).integers(3, size=(3, 60))
    bootstrap = BootstrapSettings(resamples=40, seed=3)
    figures = task_figures("hate", labels, {"model": model}, reference, bootstrap)["model"]

    assert figures["confusion"] == confusion_matrix(labels, model).tolist()
    per_class = [[c["precision"], c["recall"], c["f1"]["value"], c["rows"]] for c in figures["classes"].values()]
    np.testing.assert_allclose(np.transpose(per_class), precision_recall_fscore_support(labels, model))
    differences = [
        f1_score(labels[rows], model[rows], average="macro") - f1_score(labels[rows], reference[rows], average="macro")
        for rows in resamples(labels, 40, np.random.default_rng(3))
    ]
    interval = figures["difference"]
    assert [interval["low"], interval["high"]] == pytest.approx(np.percentile(differences, [2.5, 97.5]))


def test_a_submission_keeps_every_row_and_holds_no_formula(tmp_path):
    kept, formulas = ['좋은 "하루", 되세요', "두\n줄", "두\r줄", "1+1=2", ""], ["=1+1", "+A1", "-_-", "@친구", "\t=1"]
    write_submission(tmp_path / "hate.csv", kept + formulas, np.arange(10) % 3)
    with (tmp_path / "hate.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["comments", "label"]
    assert rows == [[text, str(row % 3)] for row, text in enumerate(kept + [f"'{text}" for text in formulas])]
