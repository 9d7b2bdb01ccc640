"""`ohae compare` with a revision whose scores are not in git, as an earlier release's are not."""

from ohae.files import write_json
from support.project import Project


def test_plain_differences_get_no_verdict_and_cannot_pass_for_no_worse(tmp_path):
    project = Project(tmp_path)
    project.git("init", "--quiet")
    write_json(tmp_path / "params.yaml", {"seeds": [0]})
    write_json(tmp_path / "metrics/variants/release.json", {"dev": {"auc": 0.9}})
    project.commit()
    write_json(tmp_path / "metrics/variants/release.json", {"dev": {"auc": 0.8}})
    done = project.ohae("compare", "HEAD", "--fail-on-worse", check=False)
    assert "| release | dev.auc | 0.900 | 0.800 | -0.100 | – | – |" in done.stdout
    assert done.returncode == 2
    assert "data/judged" in done.stderr
