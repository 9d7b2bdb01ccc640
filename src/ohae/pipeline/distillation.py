"""What the packaged model learns from: texts, and the release's scores on them."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit

from ohae.corpora.records import Record
from ohae.corpora.uses import UNLABELLED
from ohae.models.protocol import Floats
from ohae.models.scores import Scores
from ohae.pipeline.release_settings import PackagedSettings
from ohae.sampling.draws import draw
from ohae.training.mitigation import Resources, mitigated_rows


def transfer_texts(rows: Sequence[Record], resources: Resources, settings: PackagedSettings) -> list[Record]:
    """The release's own `rows`, and the further texts that `settings` asks for, each once."""
    further = _some(resources.corpora[UNLABELLED], settings.unlabelled)
    for domain, amount in settings.pool.items():
        further += _some(resources.domains[domain], amount)
    by_text: dict[str, Record] = {}
    for record in (*rows, *mitigated_rows(further, settings.recipe.mitigations, resources)):
        by_text.setdefault(record.text, record)
    return list(by_text.values())


def harmless_texts(taught: Sequence[Record], resources: Resources, settings: PackagedSettings) -> list[Record]:
    """Pool sentences that are not among the `taught` ones, or are given a keyword. The release scores none."""
    known = {record.text for record in taught}

    def is_new(text: str) -> bool:
        return text not in known and not resources.keywords.names_unseen(text)

    natural = [
        record
        for domain, amount in settings.harmless.items()
        for record in _some([each for each in resources.domains[domain] if is_new(each.text)], amount)
    ]
    return mitigated_rows(natural, {"swap_in": settings.harmless_swap_in}, resources)


def soft_targets(
    records: Sequence[Record],
    teacher: Scores,
    label_share: float,
    temperature: float,
    by_source: Mapping[str, float] | None = None,
) -> Floats:
    """For each text and output, the teacher's score, moved towards the text's own label where it has one."""
    scores = np.column_stack([expit(teacher.margins(output) / temperature) for output in teacher.outputs])
    labels = np.array([[record.labels.get(output, np.nan) for output in teacher.outputs] for record in records], float)
    shares = np.array(
        [[(by_source or {}).get(r.source, label_share) * min(r.tags.get("weight", 1), 1)] for r in records]
    )
    return np.where(np.isnan(labels), scores, scores + shares * (labels - scores))


def _some(offered: Sequence[Record], amount: int) -> list[Record]:
    return sorted(offered, key=lambda record: draw("transfer", record.text))[:amount]
