"""On a toy model, s(x) = w · (the number of 'k's) · (1 + the number of '!'s), where the phrase is one 'k'."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from ohae.corpora.records import Record
from ohae.training.mitigations.soc import Soc


def record(*occurrences):
    return Record("toy", "toy", "k", {"penalised": [[(text, 0, 1) for text in texts] for texts in occurrences]})


# Occluding the k lowers s by w(1 + '!'s), so φ is 2w, 2w and w, and Σφ² = 9w².
BATCH = [record(["k", "k!!"], ["k!", "k!"]), record(["k"]), record()]


def penalty_and_gradient(batch, rng=None, **settings):
    w = torch.tensor(3.0, requires_grad=True)

    def effects(contexts):
        return w * torch.tensor([1.0 + context.text.count("!") for context in contexts])

    step = SimpleNamespace(records=batch, effects=effects, rng=rng, share=slice(None))
    value = torch.as_tensor(Soc(keywords="toy", **settings).penalty(step))
    return value.item(), torch.autograd.grad(value, w)[0].item() if value.requires_grad else 0


def test_the_exact_penalty_squares_each_mean_and_sums_over_occurrences():
    assert penalty_and_gradient(BATCH, alpha=0.1, occurrences=None) == pytest.approx((0.1 * 81, 0.1 * 54))


@pytest.mark.parametrize("occurrences", [1, 2, 5])
def test_the_sampled_penalty_is_unbiased_in_value_and_gradient(occurrences):
    rng = np.random.default_rng(0)
    draws = [penalty_and_gradient(BATCH, rng, alpha=0.1, occurrences=occurrences) for _ in range(4000)]
    # Squaring a single draw would give 10w², which is 11% more.
    assert np.mean(draws, axis=0) == pytest.approx((8.1, 5.4), rel=0.04)


def test_no_keyword_or_no_alpha_gives_no_penalty():
    assert penalty_and_gradient([record()], alpha=0.1, occurrences=None) == (0, 0)
    assert penalty_and_gradient(BATCH, alpha=0, occurrences=None) == (0, 0)
