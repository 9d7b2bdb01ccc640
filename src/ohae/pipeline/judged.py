"""All that a run's headline figures rest on, without any text, so that two models can be paired row by row."""

import io
import json
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self, cast

import numpy as np
from numpy.typing import NDArray

from ohae.corpora.records import Record, Tags
from ohae.evaluation.figures import ModelMargins, mean_over_seeds, over_seeds
from ohae.evaluation.model_figures import all_figures
from ohae.evaluation.suite import CONTRAST, KMHAS, EvaluationSettings, ResampledSet, Suite
from ohae.evaluation.summary import headline
from ohae.files import replacing
from ohae.metrics.intervals import BootstrapSettings
from ohae.metrics.rates import Flags, bootstrap_weights, f1, interval
from ohae.models.protocol import Floats
from ohae.outputs import HATE, TOXIC
from ohae.settings import Settings

BETTER, WORSE, NOISE = "better", "worse", "within noise"
Places = NDArray[np.intp]

_LOWER_IS_BETTER = re.compile(r"^recall_lost\.|(fpr_at_recall|calibration_error|flagged)$")
# The file is committed, and any other tag may hold a user's own words.
_KEPT_TAGS = ("labels", "origin", "style", "kind", "expected", "domain", "reviewed_by")
_STEPS_PER_LOGIT = 8
_CLASS = "class"


@dataclass(frozen=True)
class Change:
    """One figure, before and after."""

    model: str
    figure: str
    before: float
    after: float
    interval: tuple[float, float] | None = None
    """Of after minus before. None where only the figures are known."""
    one_seed: bool = False

    @property
    def verdict(self) -> str | None:
        if self.interval is None:
            return None
        low, high = self.interval
        if not (low > 0 or high < 0):
            return NOISE
        return BETTER if (high < 0) == bool(_LOWER_IS_BETTER.search(self.figure)) else WORSE


class _Set(Settings):
    tags: list[dict[str, Any]]
    """The distinct ones. The array `tags/SET` says which each row has."""
    bootstrap: BootstrapSettings


class _Index(Settings):
    format_version: Literal[2] = 2
    sets: dict[str, _Set]
    """The reference is first."""
    thresholds: dict[str, list[dict[str, float]]]
    """By model, seed and output."""
    domains: tuple[str, ...] = ()
    settings: EvaluationSettings | None = None
    """None for an ensemble's task."""


@dataclass(frozen=True)
class Judged:
    """The arrays are `ids/SET`, `tags/SET` and `margins/MODEL/SET`, which is by seed, output and row.

    A row that the model did not score has NaN. For an ensemble's task, the margins are its predicted classes.
    """

    index: _Index
    arrays: Mapping[str, NDArray[Any]]

    @classmethod
    def of_suite(cls, whole: Suite, models: Mapping[str, tuple[Suite, Sequence[ModelMargins]]]) -> Self:
        """Each model comes with the suite that it was scored on, which is `whole` or a draw of it."""
        sets, arrays = {}, {}
        for name, each in whole.sets.items():
            tags = [_without_words(record.tags) for record in each.records]
            for group, members in each.groups.items() if name == KMHAS else ():
                for row in np.flatnonzero(members):
                    tags[row].setdefault("groups", []).append(group)
            sets[name], arrays[f"tags/{name}"] = _distinct(tags, each.bootstrap)
            arrays[f"ids/{name}"] = ids = _ids(each.records, in_pairs=name == CONTRAST)
            for model, (suite, seeds) in models.items():
                its = suite.sets[name].records
                rows = slice(None) if len(its) == len(tags) else _shared(ids.tolist(), _ids(its).tolist())[0]
                margins: NDArray[Any] = np.full((len(seeds), len(seeds[0].by_output), len(tags)), np.nan, np.float16)
                margins[..., rows] = [[_rounded(o, m[name]) for o, m in seed.by_output.items()] for seed in seeds]
                arrays[f"margins/{model}/{name}"] = margins
        thresholds = {
            model: [{output: seed.thresholds[output] for output in seed.by_output} for seed in seeds]
            for model, (_, seeds) in models.items()
        }
        index = _Index(sets=sets, thresholds=thresholds, domains=tuple(whole.domains), settings=whole.settings)
        return cls(index, arrays)

    @classmethod
    def of_task(
        cls,
        dev: Sequence[Record],
        labels: NDArray[Any],
        predicted: Mapping[str, NDArray[Any]],
        bootstrap: BootstrapSettings,
    ) -> Self:
        """From each ensemble method's predicted classes on dev."""
        rows, tags = _distinct([{_CLASS: label} for label in labels.tolist()], bootstrap)
        arrays = {f"margins/{method}/dev": classes[None, None] for method, classes in predicted.items()}
        index = _Index(sets={"dev": rows}, thresholds={method: [{_CLASS: 0}] for method in predicted})
        return cls(index, arrays | {"ids/dev": _ids(dev), "tags/dev": tags})

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"index": np.frombuffer(self.index.model_dump_json().encode(), np.uint8)}
        arrays.update(self.arrays)
        with replacing(path) as scratch:
            np.savez_compressed(scratch, **arrays)

    @classmethod
    def parse(cls, content: bytes) -> Self:
        with np.load(io.BytesIO(content)) as stored:
            arrays = dict(stored)
        return cls(_Index.model_validate_json(arrays.pop("index").tobytes()), arrays)

    def scored(self, model: str, name: str) -> Places:
        return np.flatnonzero(~np.isnan(self.arrays[f"margins/{model}/{name}"][0, 0]))

    def keys(self, name: str, rows: Places) -> Iterator[tuple[int, object]]:
        """What makes a row the same in two runs: its text, and whether it is hate or else its class."""
        classes = [tags.get(_CLASS, tags.get("labels", {}).get(HATE)) for tags in self.index.sets[name].tags]
        ids, tags = (self.arrays[f"{kind}/{name}"][rows].tolist() for kind in ("ids", "tags"))
        return zip(ids, map(classes.__getitem__, tags), strict=True)


@dataclass(frozen=True)
class Pair:
    """Two models, of one run or of two, on the rows that both scored."""

    runs: tuple[Judged, Judged]
    models: tuple[str, str]

    @cached_property
    def shared_rows(self) -> dict[str, tuple[Places, Places]]:
        """By set, their places in each run."""
        found = {}
        for name in (name for name in self.runs[1].index.sets if name in self.runs[0].index.sets):
            scored = [run.scored(model, name) for run, model in zip(self.runs, self.models, strict=True)]
            first, second = _shared(*(run.keys(name, rows) for run, rows in zip(self.runs, scored, strict=True)))
            if len(first):
                found[name] = scored[0][first], scored[1][second]
        return found

    def changes(self) -> Iterator[Change]:
        """Every headline figure that both have, with a paired interval that allows for the spread over seeds."""
        shared = self.shared_rows
        if next(iter(self.runs[1].index.sets)) not in shared:
            return
        sets = {name: _textless(self.runs[1], name, rows) for name, (_, rows) in shared.items()}
        before, after = (
            _figures(run, model, sets, {name: rows[side] for name, rows in shared.items()})
            for side, (run, model) in enumerate(zip(self.runs, self.models, strict=True))
        )
        for figure in (figure for figure in after if figure in before):
            old, new = before[figure], after[figure]
            change = mean_over_seeds(new) - mean_over_seeds(old)
            if not np.isnan(change[0]):
                ends, values = interval(change), (float(old[:, 0].mean()), float(new[:, 0].mean()))
                yield Change(self.models[1], figure, *values, (ends["low"], ends["high"]), min(len(old), len(new)) == 1)


def flat(block: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value under its dotted key."""
    for key, value in block.items():
        yield from flat(value, f"{prefix}{key}.") if isinstance(value, dict) and value else [(f"{prefix}{key}", value)]


class _TextlessSet(ResampledSet):
    @cached_property
    def groups(self) -> dict[str, Flags]:
        named = [record.tag("groups", ()) for record in self.records]
        return {group: np.array([group in row for row in named]) for group in sorted({g for r in named for g in r})}

    @cached_property
    def holds(self) -> dict[str, Flags]:
        return {}


def _textless(run: Judged, name: str, rows: Places) -> ResampledSet:
    stored = run.index.sets[name]
    distinct = [Record("", "", "", cast(Tags, tags)) for tags in stored.tags]
    return _TextlessSet(name, [distinct[at] for at in run.arrays[f"tags/{name}"][rows]], None, stored.bootstrap)


def _figures(run: Judged, model: str, sets: dict[str, ResampledSet], rows: Mapping[str, Places]) -> dict[str, Floats]:
    """Each by seed and resample, under its name in the metrics."""
    margins = {name: run.arrays[f"margins/{model}/{name}"][..., rows[name]].astype(np.float64) for name in sets}
    if run.index.settings is None:
        labels, classes = np.array([record.tag(_CLASS) for record in sets["dev"].records]), margins["dev"][0, 0]
        weights = bootstrap_weights(labels, cast(BootstrapSettings, sets["dev"].bootstrap), np.random.default_rng(0))
        return {"dev.macro_f1": np.mean([f1(labels == c, classes == c, weights) for c in set(labels)], axis=0)[None]}
    suite = Suite(next(iter(sets)), [name for name in run.index.domains if name in sets], sets, {}, run.index.settings)
    seeds = [
        ModelMargins({output: {n: margins[n][seed, at] for n in sets} for at, output in enumerate(each)}, each)
        for seed, each in enumerate(run.index.thresholds[model])
    ]
    figures = flat(headline(suite, over_seeds(all_figures, suite, seeds), summarise=lambda by_seed: by_seed))
    return {name: values for name, values in figures if isinstance(values, np.ndarray)}


def _rounded(output: str, margins: Floats) -> Floats:
    """The lesser outputs are many, so they keep only enough to be ranked, and their signs."""
    return margins if output in (HATE, TOXIC) else (np.floor(margins * _STEPS_PER_LOGIT) + 0.5) / _STEPS_PER_LOGIT


def _without_words(tags: Tags) -> dict[str, Any]:
    return {key: value for key, value in tags.items() if key in _KEPT_TAGS or isinstance(value, int | float)}


def _distinct(tags: Sequence[dict[str, Any]], bootstrap: BootstrapSettings | None) -> tuple[_Set, NDArray[Any]]:
    found: dict[str, int] = {}
    places = [found.setdefault(json.dumps(each, sort_keys=True), len(found)) for each in tags]
    return _Set.model_validate({"tags": map(json.loads, found), "bootstrap": bootstrap}), np.array(places, np.uint32)


def _ids(records: Sequence[Record], in_pairs: bool = False) -> NDArray[Any]:
    """The start of each text's hash. The two rows of a pair share one, so that they stay or go together."""
    ids = np.array([int(record.id[:8], 16) for record in records], np.uint32)
    return np.repeat(ids[::2] ^ ids[1::2], 2) if in_pairs else ids


def _shared(first: Iterable[object], second: Iterable[object]) -> tuple[Places, Places]:
    """The places of the keys that both have, in the order of `second`. Repeats are matched in turn."""
    waiting: dict[object, deque[int]] = defaultdict(deque)
    for place, key in enumerate(first):
        waiting[key].append(place)
    pairs = [(waiting[key].popleft(), place) for place, key in enumerate(second) if waiting[key]]
    places = np.array(pairs, np.intp).reshape(-1, 2)
    return places[:, 0], places[:, 1]
