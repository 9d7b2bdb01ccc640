"""A project's evaluation sets, and a model's stored margins on them."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Literal

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import Record, read_records
from ohae.corpora.sets.harmless import POSTS
from ohae.corpora.sets.traffic import TRAFFIC
from ohae.evaluation.figures import ModelMargins
from ohae.evaluation.suite import BEHAVIOURS, CONTRAST, RESTYLED, UNLABELLED_SETS, UNSEEN_KEYWORDS, Suite
from ohae.models.scores import Scores
from ohae.pipeline import layout, params
from ohae.pipeline.scoring import set_files

Part = Literal["valid", "test"]
"""Choices rest on the `valid` side, and reports on the `test` side."""

REFERENCES: dict[Part, str] = {"valid": "valid", "test": "dev"}


def load_suite(
    part: Part, domains: Sequence[str] | None = None, *, only: Collection[str] | None = None, whole: bool = False
) -> Suite:
    """One side's sets, read from that side's files alone.

    With `domains`, it holds no text of any other domain. With `only`, it reads just those sets and the reference.
    Unless `whole`, K-MHaS is the fixed draw that every model was scored on.
    """
    every, reference = [*params.DOMAINS.names(), POSTS], REFERENCES[part]
    files = set_files(part, whole)
    names = [reference, *(name for name in files if name != reference and (only is None or name in only))]
    sets = {name: read_records(files[name]) for name in names}
    if left_out := set() if domains is None else set(every) - {*domains, POSTS}:
        sets = {name: _without(left_out, records) for name, records in sets.items() if name not in left_out}
    return Suite.of(
        {name: records for name, records in sets.items() if name not in (*every, *UNLABELLED_SETS)},
        {name: sets[name] for name in every if name in sets},
        KeywordLists.load(layout.KEYWORDS),
        params.EVALUATE.read(),
        params.BOOTSTRAP.read(),
        sets.get(RESTYLED, ()),
        unseen_keywords=sets.get(UNSEEN_KEYWORDS, ()),
        behaviours=sets.get(BEHAVIOURS, ()),
        contrast=sets.get(CONTRAST, ()),
        traffic=sets.get(TRAFFIC, ()),
    )


def stored_scores(suite: Suite, logits: Path) -> dict[str, Scores]:
    """A model's scores on each set. `logits` is its folder of logits, of which only the suite's side is read."""
    [part] = (part for part, reference in REFERENCES.items() if reference == suite.reference)
    return {name: Scores.load(layout.side_logits(logits, part) / f"{name}.json") for name in suite.sets}


def stored_margins(suite: Suite, logits: Path) -> ModelMargins:
    """A model's margins for every output. For scores in memory, use `ModelMargins.of`."""
    return ModelMargins.of(suite, stored_scores(suite, logits), str(logits))


def _without(domains: set[str], records: Sequence[Record]) -> list[Record]:
    # The style `inside` sets a comment between sentences of every domain.
    return [r for r in records if r.tags.get("domain") not in domains and r.tags.get("style") != "inside"]


def explained_models() -> dict[str, tuple[Path, Path]]:
    """Those that the explanations and the audit set side by side, the baseline first, with their folders of logits."""
    seed = params.SEEDS.read()[0]
    variants = {
        name: (layout.trained_model(layout.trained(name, seed)), layout.variant_logits(name, seed))
        for name in sorted(params.VARIANTS.names(), key="baseline".__ne__)
    }
    return variants | {"release": (layout.RELEASE, layout.RELEASE_LOGITS)}
