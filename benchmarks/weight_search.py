"""The exact search against the paper's method written plainly, on three trained members' valid logits."""

from collections.abc import Sequence

import numpy as np
from ruamel.yaml import YAML
from sklearn.metrics import f1_score

from benchmarks.harness import Result, race, seconds
from benchmarks.project import made
from ohae.corpora.records import read_records
from ohae.corpora.tasks import class_indices
from ohae.errors import OhaeError
from ohae.models.combined import member_scores
from ohae.models.protocol import Floats
from ohae.papers.ensembles.scores import TIE, Labels, read_logits
from ohae.papers.ensembles.search import exact_search, fast_search
from ohae.papers.ensembles.settings import grid_points
from ohae.pipeline import layout

TASK, MEMBERS, MANY_MEMBERS, STEPS = "hate", 3, 12, 100


def benchmark() -> Result:
    members, scores, labels = _trained_members()
    optima = set()
    result = race(
        lambda: optima.add(tuple(exact_search(scores[:MEMBERS], labels, STEPS)[0].tolist())),
        lambda: optima.add(depth_first_search(scores[:MEMBERS], labels, STEPS)),
        grid_points(MEMBERS, STEPS),
        "grid points",
        rounds=1,
    )
    if len(optima) != 1:
        raise RuntimeError(f"the two searches found different optima: {sorted(optima)}")
    many = _padded_with_noisy_copies(scores)
    return result | {
        "task": TASK,
        "rows": len(labels),
        "optimum": dict(zip(members[:MEMBERS], optima.pop(), strict=True)),
        "fast_search": {
            "members": len(many),
            "noisy_copies": max(0, len(many) - len(members)),
            "seconds": seconds(lambda: fast_search(many, labels, STEPS, seed=0)),
        },
    }


def depth_first_search(scores: Floats, labels: Labels, steps: int) -> tuple[float, ...]:
    classes = list(range(scores.shape[-1]))
    best: tuple[float, ...] = ()
    best_f1 = -1.0

    def visit(shares: Sequence[int]) -> None:
        nonlocal best, best_f1
        left = steps - sum(shares)
        if len(shares) < len(scores) - 1:
            for share in range(left + 1):
                visit([*shares, share])
            return
        weights = tuple(share / steps for share in (*shares, left))
        blended = sum(weight * member for weight, member in zip(weights, scores, strict=True))
        f1 = f1_score(labels, np.argmax(blended, axis=1), labels=classes, average="macro", zero_division=0)
        if f1 > best_f1 + TIE:
            best, best_f1 = weights, f1

    visit([])
    return best


def _trained_members() -> tuple[list[str], Floats, Labels]:
    valid = made(layout.task_comments("valid"))
    members = YAML(typ="safe").load(layout.PARAMS)["ensemble"]["tasks"].get(TASK, {}).get("members", [])
    if len(members) < MEMBERS:
        raise OhaeError(f"params.yaml: weight_search needs {MEMBERS} members in ensemble.tasks.{TASK}")
    records = read_records(valid)
    logits = read_logits(layout.MEMBER_LOGITS, members, "valid", records)
    return members, member_scores(logits, members, TASK, "probabilities"), class_indices(records, TASK)


def _padded_with_noisy_copies(scores: Floats) -> Floats:
    """A run seldom trains twelve members. Noise makes the copies disagree, as real members would."""
    many: Floats = scores[np.arange(MANY_MEMBERS) % len(scores)]
    copies = many[len(scores) :]
    copies *= np.random.default_rng(0).lognormal(sigma=0.5, size=copies.shape)
    copies /= copies.sum(axis=-1, keepdims=True)
    return many
