"""Write the audit page of the compared models. It quotes the corpora, so it stays out of git."""

from dataclasses import replace
from pathlib import Path

from ohae.auditing.result import Audit
from ohae.auditing.run import audit_cases, audit_sets
from ohae.auditing.sets import AuditSets
from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import read_records
from ohae.evaluation.suite import Margins
from ohae.models.detector import open_detector
from ohae.pipeline import layout, params
from ohae.pipeline.stage import note, run
from ohae.pipeline.suites import explained_models, stored_scores

# Only these score any new text. The other models' figures all come from their stored logits.
RESCORED = ("baseline", "release")


def stored_margins(sets: AuditSets, logits: Path) -> Margins:
    scores = stored_scores(sets.suite, logits)
    return {name: each.margins(scores[name], str(logits)) for name, each in sets.suite.sets.items()}


def main() -> None:
    folder = layout.suite("test")
    sets = AuditSets.stress_test(
        read_records(folder / "dev.jsonl"),
        {domain: read_records(folder / f"{domain}.jsonl") for domain in params.DOMAINS.names()},
        KeywordLists.load(layout.KEYWORDS),
        params.EVALUATE.read(),
        params.BOOTSTRAP.read(),
    )
    models = [
        (replace(open_detector(model), name=name), stored_margins(sets, logits))
        for name, (model, logits) in explained_models().items()
    ]
    audit = Audit(
        data=None,
        stress_test=audit_sets(sets, models, params.AUDIT.read(), rescored=RESCORED),
        cases=audit_cases(detector for detector, _ in models if detector.name in RESCORED),
        note=note(),
    )
    audit.write_html(layout.AUDIT_PAGE)
    audit.write_json(layout.AUDIT_DATA)


if __name__ == "__main__":
    run(main)
