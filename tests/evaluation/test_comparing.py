"""`ohae compare` between a revision written by 0.1 and today's workspace."""

import subprocess
from pathlib import Path

import pytest
from ohae.pipeline.compare.comparing import compare_revisions
from ohae.pipeline.compare.revisions import WORKSPACE, Revision

from ohae.files import write_json

DEV = [[f"d{number}", int(number < 10)] for number in range(20)]
NATURAL, SUBSTITUTED = ([[f"{kind}{number}", 0] for number in range(100)] for kind in "ns")
FIGURES = {"dev": {"auc": 1.0}, "conversation": {"accuracy": 0.7, "fpr_at_recall": 0.3}}


def write_run(project: Path, figures, sets, flagged):
    """Dev is told apart perfectly, and the first `flagged` natural sentences are flagged."""
    alarms = {row for row, _ in NATURAL[:flagged]}
    margins = {name: [[2.0 if label or row in alarms else -2.0 for row, label in rows]] for name, rows in sets.items()}
    scores = {"format_version": 1, "sets": sets, "outputs": {"release": margins}, "domains": list(sets)[1:]}
    write_json(project / "data/judged/variants.json", scores | {"recall": 0.8})
    write_json(project / "metrics/variants/release.json", figures)
    write_json(project / "params.yaml", {"seeds": [0]})


@pytest.fixture
def project(tmp_path):
    # 0.1 kept natural and substituted sentences in one set.
    write_run(tmp_path, FIGURES, {"dev": DEV, "conversation": NATURAL + SUBSTITUTED}, flagged=60)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "core.hooksPath="]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "0.1"]):
        subprocess.run([*git, *command], cwd=tmp_path, check=True)
    return tmp_path


def test_a_revision_of_0_1_is_compared_on_the_natural_sentences(project):
    new_keys = {"toxic": {"dev": {"auc": 0.9}}, "kmhas": {"macro_f1": 0.6, "labels": 9}}
    sets = {"dev": DEV, "conversation": NATURAL, "conversation_substituted": SUBSTITUTED}
    write_run(project, FIGURES | new_keys, sets, flagged=10)
    comparison = compare_revisions(Revision(project, "HEAD"), Revision(project, WORKSPACE))

    [found] = (change for change in comparison.changes if change.figure == "conversation.fpr_at_recall")
    assert (found.before, found.after, found.verdict) == (0.6, 0.1, "better")
    assert comparison.notes == [
        "Only workspace has the sets conversation_substituted.",
        "The conversation sets differ (200 and 100 rows), so its figures are on the 100 rows in common.",
    ]
