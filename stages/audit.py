"""Write the audit page of the variants' first seed. It quotes the corpora, so it stays out of git."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from common import note, params, run
from ohae.corpora.records import read_records
from ohae.evaluation.audit.material import Material
from ohae.evaluation.audit.run import audit_models
from ohae.evaluation.audit.settings import AuditSettings
from ohae.evaluation.intervals import BootstrapSettings
from ohae.evaluation.suite import EvaluationSettings, Margins, Suite
from ohae.models.detector import Detector, open_detector
from ohae.report.audit.result import Audit
from ohae.sampling.keyword_lists import KeywordLists
from shown import shown_models
from suites import Judging


def variants(suite: Suite) -> Iterator[tuple[Detector, Margins]]:
    """Each model with its stored margins."""
    files = {suite.reference: "dev"} | {domain: f"test/{domain}" for domain in suite.domains}
    for name, (model, logits) in shown_models().items():
        yield replace(open_detector(model), name=name), Judging(suite, files).margins(logits)


def main() -> None:
    domains = params("domains", dict[str, object])
    material = Material.stress_test(
        read_records(Path("data/comments/dev.jsonl")),
        {domain: read_records(Path(f"data/sets/test/{domain}.jsonl")) for domain in domains},
        KeywordLists.load(Path("data/keywords.json")),
        params("evaluate", EvaluationSettings),
        params("bootstrap", BootstrapSettings),
    )
    found = audit_models(material, variants(material.suite), params("audit", AuditSettings))
    audit = Audit(data=None, stress_test=found, note=note())
    audit.write_html("data/report/audit.html")
    audit.write_json("data/report/audit.json")


if __name__ == "__main__":
    run(main)
