"""The harmless texts that a model is surest about, each with its explanation."""

from collections.abc import Sequence
from typing import Any

from scipy.special import expit

from ohae.evaluation.audit.material import Scored
from ohae.evaluation.audit.settings import LONGEST_PROBED, AuditSettings
from ohae.explain.hierarchy import Explanation, explain
from ohae.models.detector import Detector

_SPANS_PER_CHARACTER = 2
_MOST_SAMPLES = 10


def worst_false_alarms(
    detector: Detector, harmless: Sequence[Scored], cut: float, settings: AuditSettings
) -> list[dict[str, Any]]:
    flagged = {row.record.id: row for row in harmless if row.margin >= cut}
    worst = sorted(flagged.values(), key=lambda row: (-row.margin, len(row.record.text)))[: settings.examples]
    return [
        {
            "text": row.record.text,
            "set": row.set,
            "score": float(expit(row.margin)),
            "unreviewed": row.record.tags.get("reviewed_by", True) is None,
            "explanation": _explained(
                detector, row.record.text, settings.explanation_rows // len(worst), settings.seed
            ),
        }
        for row in worst
    ]


def _explained(detector: Detector, text: str, rows: int, seed: int) -> Explanation | None:
    if len(text) > LONGEST_PROBED:
        return None
    # A span costs about two rows in its own sentence, where the tokens are found too, and two in each context.
    affordable = rows // (2 * _SPANS_PER_CHARACTER * len(text)) - 1
    return explain(detector, text, samples=min(max(affordable, 0), _MOST_SAMPLES), seed=seed)
