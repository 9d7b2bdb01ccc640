"""Correcting a saved model of any kind, whose own weights stay as they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.files import copy_folder
from ohae.models.hashed.features import FEWEST_ROWS
from ohae.models.hashed.network import Layer, Network
from ohae.models.hashed.scorer import KIND, HashedScorer
from ohae.models.hashed.shape import Shape
from ohae.models.loading import load_scorer, packaged_folder
from ohae.models.protocol import Floats
from ohae.models.saved import Manifest, read_manifest, update_manifest, write_manifest
from ohae.moderate.corrections.hashed import corrected

MEMBERS, SAMPLER = "members", "sampler"
START, _CORRECTIONS = "start", "corrections"
"""A model that is not hashed is corrected as a sum of these two members."""


@dataclass(frozen=True)
class Correctable:
    """A saved model as the sum of a hashed model, which learns, and a rest that may be missing."""

    folder: Path
    manifest: Manifest
    hashed: HashedScorer
    rest: Path | None

    @classmethod
    def open(cls, folder: Path) -> Self:
        manifest = read_manifest(folder)
        if manifest.tasks:
            raise OhaeError(f"{folder} answers BEEP!'s tasks, which cannot take corrections: start from another model")
        if manifest.kind == KIND:
            return cls(folder, manifest, _load_hashed(folder), None)
        if (folder / MEMBERS / _CORRECTIONS).is_dir():
            return cls(folder, manifest, _load_hashed(folder / MEMBERS / _CORRECTIONS), folder / MEMBERS / START)
        return cls(folder, manifest, _silent(manifest), folder)

    def rest_margins(self, texts: Sequence[str], output: str) -> Floats:
        if not self.rest:
            return np.zeros(len(texts))
        rest = load_scorer(self.rest)
        return rest.margins(texts)[:, rest.outputs.index(output)]

    def learned(self, records: Sequence[Record], rest: Floats, output: str) -> HashedScorer:
        """The hashed part, once it has learned from `records`, on which the rest has the margins `rest`."""
        texts, labels = [record.text for record in records], [record.labels[output] for record in records]
        margins = rest + self.hashed.margins(texts)[:, self.hashed.outputs.index(output)]
        return corrected(self.hashed, output, texts, labels, margins, self.manifest.outputs[output])

    def save(self, hashed: HashedScorer, target: Path) -> None:
        """The model with another hashed part, and the same calibration, thresholds, lists and context sampler."""
        if self.rest:
            copy_folder(self.rest, target / MEMBERS / START)
            hashed.save(target / MEMBERS / _CORRECTIONS)
            sums = [{"task": task, "rule": "logits", "weights": {START: 1, _CORRECTIONS: 1}} for task in hashed.outputs]
            write_manifest(target, "combined", hashed.outputs, combinations=sums)
        else:
            hashed.save(target)
        update_manifest(target, outputs=self.manifest.outputs, allow=self.manifest.allow, block=self.manifest.block)
        if (self.folder / SAMPLER).is_dir():
            copy_folder(self.folder / SAMPLER, target / SAMPLER)


def _load_hashed(folder: Path) -> HashedScorer:
    model = load_scorer(folder)
    if not isinstance(model, HashedScorer):
        raise OhaeError(f"{folder} should be a hashed model, but is of the kind {read_manifest(folder).kind!r}")
    return model


def _silent(manifest: Manifest) -> HashedScorer:
    """A model whose every margin is 0. It knows from the packaged one which n-grams are common."""
    rarity, count = _load_hashed(packaged_folder()).rarity, len(manifest.outputs)
    shape = Shape(rows=FEWEST_ROWS, dimension=0, buckets=len(rarity))
    last = Layer.rounded(np.zeros((0, count), np.float32), np.zeros(count, np.float32))
    return HashedScorer(
        tuple(manifest.outputs), Network(shape, np.zeros((FEWEST_ROWS, count), np.int8), (last,)), rarity
    )
