"""Learning what to add to a model's log-odds, so that it follows a site's verdicts and otherwise stays as it was.

First a new last layer learns where the site draws its lines, from what the model already sees in a text. Then
weights on n-grams learn the site's own words, from the rows that are still wrong. Both are pulled towards nothing.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ohae.metrics.rates import Flags
from ohae.models.corrected import BUCKETS, CorrectedScorer, Reading, ngrams_of, readings
from ohae.models.hashed.features import Indices
from ohae.models.hashed.network import Singles
from ohae.models.levels import OutputSettings, log_odds, scores_of
from ohae.models.protocol import Floats
from ohae.moderate.corrections.commonness import commonness

Signs = NDArray[np.int8]
"""By text and output: 1 where it holds, -1 where it does not, and 0 where the verdict does not say."""

_UNTAUGHT = -4.0
"""A new output's log-odds, until it learns better."""
_SUREST = 1e-4
"""A threshold of 0 or 1 has no log-odds."""
_ENOUGH_POSITIVES, _ENOUGH_NEGATIVES = 25, 100
"""For a sheet to change fully how the model reads texts that are unlike its own."""

_MOST_CHANGE = 0.4
"""The spread of what one run's layer adds to an output, in log-odds. More gains little, and costs on other sites."""
_NEW_LAYER = 0.4
"""The share of a new output's layer that is kept. The network knows abuse, so other things are left to n-grams."""
_FIRST_PULL = 100.0
_NEWTON_STEPS = 8

_LEAD = 2.5
"""How far past its threshold a row should get, in log-odds. A new output has only its rows, and goes further."""
_GIVE = 0.1
"""The share of its own step by which a row may fall short, so that contradictory ones settle."""
_CLOSE_ENOUGH = 0.1
_PASSES = 8

_ONCE = 1e-5
"""The commonness of an n-gram that is as good as unknown."""
_COMMON = 1e-2
_BROAD, _NEW_BROAD = 0.05, 5.0
"""How readily an ordinary n-gram moves, beside a unique one. A new output has nothing to keep."""
_SHARE_OF_A_WORD = (0, 0, 0, 2, 1, 0, 0, 6, 6, 0, 0, 0, 1)
"""By template. A taught word is known by its longest n-grams, so that it does not taint others with its syllables."""
_CHANCE = 60.0
"""How many times its usual rate an n-gram must recur, to be taken for a word that is being taught."""


@dataclass(frozen=True)
class _Window:
    """A text, or a part of a long one."""

    ngrams: NDArray[np.int32]
    """By position and template."""
    starts: Indices
    """Each sentence's first position."""
    mixing: Singles
    """From the sentences' sums of weights to what they add to each passage."""
    passages: slice
    """Their places among those of all the texts."""
    spans: Sequence[slice]
    """Each one's positions."""


def corrected(
    start: CorrectedScorer, settings: Mapping[str, OutputSettings], texts: Sequence[str], signs: Signs
) -> CorrectedScorer:
    """`settings` has the start's outputs, and then any that are to be added."""
    model, levels = start, settings.values()
    for name in list(settings)[len(start.outputs) :]:
        model = model.with_output(name, _UNTAUGHT)
    slopes, intercepts = np.array([(each.slope, each.intercept) for each in levels]).T
    flagged = log_odds([each.threshold for each in levels], _SUREST)
    kept = log_odds([min(each.threshold, each.review_threshold or 1) for each in levels], _SUREST)

    windows: list[_Window] = []
    parts = []
    for reading in readings(model.start, texts):
        windows += _windows(reading, windows[-1].passages.stop if windows else 0)
        parts.append((reading.texts, reading.features, model.passage_margins(reading) * slopes + intercepts))
    owners, features, margins = map(np.concatenate, zip(*parts, strict=True))
    del parts

    is_new = np.arange(len(levels)) >= len(model.start.outputs)  # Also if an earlier round added it.
    trust = _trust(np.maximum.reduceat(margins, _firsts(owners)) >= flagged, signs, is_new)
    layer, biases = _layer(features, len(model.start.outputs), margins, owners, signs, trust)
    shares = trust * np.where(
        is_new, _NEW_LAYER, _MOST_CHANGE / np.maximum((features @ layer).std(axis=0), _MOST_CHANGE)
    )
    layer, biases = layer * shares, biases * shares
    leads = np.where(is_new, -_UNTAUGHT, _LEAD)
    needs = np.where(signs > 0, flagged + leads, kept - leads)[owners] - (margins + features @ layer + biases)
    del features
    buckets, weights = _ngrams(windows, needs, owners, signs, trust * np.where(is_new, _NEW_BROAD, _BROAD))
    weights /= slopes
    return model.plus(buckets, weights, layer / slopes, biases / slopes)


def _trust(is_flagged: Flags, signs: Signs, is_new: Flags) -> Floats:
    """For each output, from 0 to 1: how far these rows say where the site draws its line.

    A sheet of one class, of flagged rows or of mistakes was picked by its verdicts or its scores, and does not.
    """
    positives, negatives = (signs > 0).sum(axis=0), (signs < 0).sum(axis=0)
    caught, spared = (is_flagged & (signs > 0)).sum(axis=0), (~is_flagged & (signs < 0)).sum(axis=0)
    beats_chance = is_new | (caught * negatives > (negatives - spared) * positives)
    trust: Floats = beats_chance * np.minimum(positives / _ENOUGH_POSITIVES, spared / _ENOUGH_NEGATIVES).clip(0, 1) ** 2
    return trust


def _layer(
    features: Floats, scores: int, margins: Floats, owners: Indices, signs: Signs, trust: Floats
) -> tuple[Floats, Floats]:
    """Weights and biases: for each output a logistic regression on each text's highest passage, by Newton's method.

    The first features are the model's `scores`, and the rest its hidden layer. The rows themselves decide how hard
    each of the two groups is pulled towards nothing (MacKay, 1992).
    """
    centre, spread = features.mean(axis=0), features.std(axis=0)
    groups = [group for group in np.split(np.arange(len(spread)), [scores]) if len(group)]
    for group in groups:
        spread[group] += spread[group].mean() + _SUREST
    inputs = np.column_stack([(features - centre) / spread, np.ones(len(features))])
    weights = np.zeros((inputs.shape[1], len(trust)))
    for column in trust.nonzero()[0]:
        own, is_known = weights[:, column], signs[:, column] != 0
        holds, pull = signs[is_known, column] > 0, np.append(np.full(len(spread), _FIRST_PULL), 1)
        # On no site are most comments abusive, whatever the share in its sheet.
        importance = np.where(holds, min(np.sum(~holds) / np.sum(holds), 1), 1)
        for _ in range(_NEWTON_STEPS):
            now = margins[:, column] + inputs @ own
            rows = _highest(now, owners)[is_known]
            found, taken = scores_of(now[rows]), inputs[rows]
            # A row that is far on the wrong side has almost no curvature, and would make the step overshoot.
            curvature = importance * np.maximum(found * (1 - found), np.abs(found - holds) / 4)
            covariance = np.linalg.inv(taken.T * curvature @ taken + np.diag(pull))
            own -= covariance @ (importance * (found - holds) @ taken + pull * own)
            for group in groups:
                settled = np.sum(1 - pull[group] * covariance.diagonal()[group])
                pull[group] = np.clip(settled / (own[group] @ own[group] + _SUREST**2), 1, 1 / _SUREST)
    layer = weights[:-1] / spread[:, None]
    return layer, weights[-1] - centre @ layer


def _ngrams(
    windows: Sequence[_Window], needs: Floats, owners: Indices, signs: Signs, breadth: Floats
) -> tuple[NDArray[np.int32], Singles]:
    """Buckets and their weights, by dual coordinate descent on a squared hinge loss (Hsieh et al., 2008).

    `needs` says how far each passage is from its aim. Where an output does not hold, every passage must get there.
    Where it does, only the one that it costs least to raise. The windows' n-grams become places among the buckets.
    """
    is_used = np.zeros(BUCKETS, np.bool_)
    for window in windows:
        is_used[window.ngrams] = True
    buckets, places = is_used.nonzero()[0].astype(np.int32), is_used.cumsum(dtype=np.int32) - 1
    for window in windows:
        window.ngrams[:] = places[window.ngrams]

    firsts = np.array([window.passages.start for window in windows])
    sides = signs[owners[firsts]]
    errors = sides * np.clip(sides * np.minimum.reduceat(needs, firsts) / _LEAD, 0, 1)
    freedom = _freedom(windows, errors, commonness(buckets), breadth)
    gains = np.concatenate([_added(window, freedom) for window in windows])
    lowest, highest = np.where(signs[owners] < 0, -np.inf, 0), np.zeros_like(needs)
    for column, its in enumerate(signs.T):
        highest[_highest(-needs[:, column] / gains[:, column], owners)[its > 0], column] = np.inf

    weights, taken, rng = np.zeros_like(freedom), np.zeros_like(needs), np.random.default_rng(0)
    for _ in tqdm(range(_PASSES), "learning", unit="pass", delay=1, leave=False):
        for window in map(windows.__getitem__, rng.permutation(len(windows))):
            at = window.passages
            gain, so_far = gains[at], taken[at]
            short = needs[at] - _added(window, weights) - _GIVE * gain * so_far
            steps = np.clip(short / (gain * (1 + _GIVE)), lowest[at] - so_far, highest[at] - so_far)
            # A window's passages overlap, so each output moves only the one that is furthest out.
            moves = np.abs(steps * gain)
            steps *= (moves > _CLOSE_ENOUGH) & (np.arange(len(steps))[:, None] == moves.argmax(axis=0))
            so_far += steps
            for passage in np.flatnonzero(steps.any(axis=1)).tolist():
                ngrams, step = window.ngrams[window.spans[passage]], steps[passage].astype(np.float32)
                weights[ngrams] = weights.take(ngrams, axis=0) + freedom.take(ngrams, axis=0) * step
    return buckets, weights


def _freedom(windows: Sequence[_Window], errors: Floats, rates: Singles, breadth: Floats) -> Singles:
    """How readily each n-gram moves, for each output. `errors` are by window, and `rates` say how common it is.

    - One that no other text has can settle its own row, and harms nothing.
    - One that recurs among the errors far more often than its rate explains is a word that the site is teaching.
    - Any other moves only by the output's `breadth`, or one class would shift every score.
    """
    freedom, counts = np.zeros((len(rates), len(breadth)), np.float32), np.zeros(len(rates), np.float32)
    shares = np.zeros_like(counts)
    for window, error in zip(windows, errors.astype(np.float32), strict=True):
        counts[window.ngrams] += 1
        shares[window.ngrams] = _SHARE_OF_A_WORD
        if error.any():
            freedom[window.ngrams] += error
    unique, broad = (counts + rates / _ONCE) ** -2, 1 / (1 + rates / _COMMON)
    for column, total in enumerate(np.abs(errors).sum(axis=0).tolist()):
        net = np.abs(freedom[:, column])
        word = shares * np.maximum(net - 1, 0) ** 2 / counts / (1 + _CHANCE * total * (rates + _ONCE)) ** 2
        freedom[:, column] = unique + word + float(breadth[column]) * broad
    return freedom


def _windows(reading: Reading, offset: int) -> Iterator[_Window]:
    passages, features = reading.passages, reading.passages.features
    ngrams, members = ngrams_of(features).T.astype(np.int32, order="C"), passages.members
    for first, end in pairwise([*passages.first_passages, members.shape[1]]):
        sentences = np.arange(members[0, first], members[0, end - 1] + 1)
        starts = features.starts[sentences]
        mixing = (members[:, first:end, None] == sentences).any(axis=0) * reading.scales[first:end, None]
        own = ngrams[starts[0] : starts[-1] + features.lengths[sentences[-1]]]
        bounds = np.append(starts - starts[0], len(own))
        spans = [slice(bounds[held[0]], bounds[held[-1] + 1]) for held in map(np.flatnonzero, mixing)]
        yield _Window(own, starts - starts[0], mixing.astype(np.float32), slice(offset + first, offset + end), spans)


def _added(window: _Window, weights: Singles) -> Singles:
    """To each of its passages, for each output."""
    own = weights.take(window.ngrams.ravel(), axis=0)
    added: Singles = window.mixing @ np.add.reduceat(own, window.starts * window.ngrams.shape[1])
    return added


def _firsts(owners: Indices) -> Indices:
    return owners.searchsorted(np.arange(owners[-1] + 1))


def _highest(values: Floats, owners: Indices) -> Indices:
    """The place of each owner's highest value."""
    return np.lexsort((-values, owners))[_firsts(owners)]
