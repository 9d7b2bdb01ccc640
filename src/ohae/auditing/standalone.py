"""An audit outside the pipeline: of any models, on a user's comments, on the cached stress test, or on both."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ohae.auditing.findings import Findings
from ohae.auditing.result import Audit
from ohae.auditing.run import audit_cases, audit_sets
from ohae.auditing.sets import AuditSets
from ohae.auditing.settings import OWN_KEYWORDS
from ohae.auditing.stress_sets import StressSets
from ohae.corpora.keywords import KeywordLists, standard_keywords
from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.models.detector import Detector
from ohae.moderate.site_thresholds import rows_for_a_rate
from ohae.outputs import HATE
from ohae.tables import Source
from ohae.tables.labelled import LabelledLayout, read_labelled
from ohae.text.normalise import normalise

_FEWEST_TO_CATCH = 10


@dataclass(frozen=True)
class AuditRequest:
    """`ohae.audit`'s arguments, once the table has been read."""

    comments: Sequence[Record] | None
    stress_test: bool
    keywords: Sequence[str]
    threshold: float | None
    max_fpr: float | None
    language: str


def read_comments(
    table: Source, layout: LabelledLayout, detectors: Sequence[Detector], task: str | None
) -> list[Record]:
    """The rows whose label or verdict speaks of the audited output. The probes take its positives for hate."""
    output = _audited(detectors)
    rows = read_labelled(table, layout, [name for each in detectors for name in each.outputs], task=output)
    return [
        Record("comments", row.document, row.text)
        .labelled(hate=row.labels[output])
        .tagged(categories=row.categories, for_a_rate=rows_for_a_rate([row], output, task))
        for row in rows
        if output in row.labels
    ]


def run_audit(detectors: Sequence[Detector], request: AuditRequest) -> Audit:
    """The packaged cases come first, so that a broken model fails before any download."""
    own = list(dict.fromkeys(normalise(keyword).strip() for keyword in request.keywords))
    if "" in own:
        raise OhaeError("a keyword is empty")
    detectors = [detector.at(request.threshold) for detector in _named_apart(detectors)]
    cases = audit_cases(detectors)

    stress = StressSets()
    parameters, standard = stress.parameters, standard_keywords()
    lists = standard.model_copy(update={"lists": standard.lists | {OWN_KEYWORDS: own}}) if own else standard

    def audit(sets: AuditSets, max_fpr: float | None) -> Findings:
        return audit_sets(sets, ((each, sets.score(each)) for each in detectors), parameters.audit, max_fpr)

    on_comments = on_stress_test = None
    if request.stress_test:
        dev = _labelled_for(_audited(detectors), stress)
        domains = stress.harmless(standard)
        domains[OWN_KEYWORDS] = _sentences_for(own, standard, stress, domains)
        sets = AuditSets.stress_test(dev, domains, lists, parameters.evaluate, parameters.bootstrap)
        on_stress_test = audit(sets, None if request.comments else request.max_fpr)
    if request.comments:
        sets = AuditSets.own_comments(request.comments, lists, parameters.evaluate, parameters.bootstrap)
        on_comments = audit(sets, request.max_fpr)
    return Audit(data=on_comments, stress_test=on_stress_test, cases=cases, language=request.language)


def _audited(detectors: Sequence[Detector]) -> str:
    """The output whose positives are the comments to catch, such as `toxic`, if the models share one."""
    outputs = {detector.output for detector in detectors}
    return outputs.pop() if len(outputs) == 1 else HATE


def _labelled_for(output: str, stress: StressSets) -> list[Record]:
    """People's labels where they speak of the output, and otherwise a language model's."""
    for comments in (stress.dev, stress.graded):
        labelled = [record.labelled(hate=record.labels[output]) for record in comments() if output in record.labels]
        if _FEWEST_TO_CATCH <= sum(record.labels[HATE] for record in labelled) < len(labelled):
            return labelled
    raise OhaeError(f"the stress test has too few comments labelled {output}: audit on a table of your own")


def _sentences_for(
    own: Sequence[str], standard: KeywordLists, sets: StressSets, domains: dict[str, list[Record]]
) -> list[Record]:
    """Drawn apart, so that the standard sets stay the reviewed ones that the pipeline reports on."""
    new = [keyword for keyword in own if keyword not in standard.matcher().keywords]
    if not new:
        return []
    drawn = sets.harmless(standard.model_copy(update={"lists": {OWN_KEYWORDS: new}}))
    taken = {record.id for records in domains.values() for record in records}
    return [record for records in drawn.values() for record in records if record.id not in taken]


def _named_apart(detectors: Sequence[Detector]) -> Iterator[Detector]:
    met: Counter[str] = Counter()
    for detector in detectors:
        met[detector.name] += 1
        yield detector if met[detector.name] == 1 else replace(detector, name=f"{detector.name} ({met[detector.name]})")
