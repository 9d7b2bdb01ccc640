"""An audit outside the pipeline: of any models, on a user's comments, on the cached stress test, or on both."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ohae.corpora.own import FileSource, read_file_source
from ohae.corpora.records import Record
from ohae.corpora.uses import CHALLENGE
from ohae.errors import OhaeError
from ohae.evaluation.audit.material import Material
from ohae.evaluation.audit.run import audit_models
from ohae.evaluation.audit.settings import OWN_KEYWORDS
from ohae.models.detector import Detector
from ohae.project.defaults import Defaults
from ohae.project.stress_sets import StressSets
from ohae.project.template import TEMPLATE
from ohae.report.audit.result import Audit
from ohae.sampling.keyword_lists import KeywordLists
from ohae.text.normalise import normalise


def read_comments(path: Path, **layout: Any) -> list[Record]:
    """`layout` holds the fields of `FileSource` that say how the table is laid out."""
    try:
        source = FileSource(path=path, use=CHALLENGE, **layout)
    except ValidationError as error:
        raise OhaeError(f"{path}: {error.errors()[0]['msg'].removeprefix('Value error, ')}") from None
    return list(read_file_source(path.name, source))


def run_audit(
    detectors: Sequence[Detector],
    comments: Sequence[Record] | None,
    stress_test: bool,
    keywords: Sequence[str],
    threshold: float | None,
    max_fpr: float | None,
) -> Audit:
    defaults = Defaults.load(TEMPLATE)
    sets = StressSets(defaults)
    standard = sets.keywords()
    own = list(dict.fromkeys(normalise(keyword).strip() for keyword in keywords))
    if "" in own:
        raise OhaeError("a keyword is empty")
    lists = standard.model_copy(update={"lists": standard.lists | {OWN_KEYWORDS: own}}) if own else standard
    detectors = [replace(d, threshold=d.threshold if threshold is None else threshold) for d in _named_apart(detectors)]

    def audit(material: Material, budget: float | None) -> dict[str, Any]:
        return audit_models(material, ((d, material.score(d)) for d in detectors), defaults.audit, budget)

    on_comments = on_sets = None
    if stress_test:
        domains = sets.harmless(standard)
        domains[OWN_KEYWORDS] = _sentences_for(own, standard, sets, domains)
        material = Material.stress_test(sets.dev(), domains, lists, defaults.evaluate, defaults.bootstrap)
        on_sets = audit(material, None if comments else max_fpr)
    if comments:
        on_comments = audit(Material.own_comments(comments, lists, defaults.evaluate, defaults.bootstrap), max_fpr)
    return Audit(data=on_comments, stress_test=on_sets)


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
