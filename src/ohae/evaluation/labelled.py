"""How well a model's outputs agree with the labels of each corpus."""

from collections.abc import Iterator, Sequence

import numpy as np

from ohae.evaluation.figures import Figures, ModelMargins
from ohae.evaluation.suite import KMHAS, ResampledSet, Suite
from ohae.metrics.rates import Flags, auc, calibration_error, f1, precision, share, threshold_at_fpr
from ohae.models.protocol import Floats
from ohae.outputs import HATE, PROFANITY, TOXIC

BUDGETS = (1, 2, 5)
"""The percentages of false alarms at which precision and recall are reported."""
NINE_LABELS = "macro_f1_nine_labels"
_KMHAS_OUTPUTS = ("gender", "age", "origin", "race", "religion", "politics", "appearance", PROFANITY)


def figure_name(output: str, figure: str) -> str:
    """`auc` for `hate`, and `toxic_auc` for `toxic`."""
    return figure if output == HATE else f"{output}_{figure}"


def budget_name(figure: str, percent: int) -> str:
    """Such as `recall_at_1pct_fpr`."""
    return f"{figure}_at_{percent}pct_fpr"


def aucs(suite: Suite, model: ModelMargins) -> Figures:
    """Of `hate` and `toxic`, on each corpus that is labelled for them."""
    return {(name, figure_name(output, "auc")): auc(*rows) for name, output, _, rows in _labelled_rows(suite, model)}


def profanity_aucs(suite: Suite, model: ModelMargins) -> Figures:
    """The same for `profanity`, if the model has it. `hate` is no stand-in for it."""
    found = _labelled_rows(suite, model, [PROFANITY] if PROFANITY in model.by_output else [])
    return {(name, figure_name(output, "auc")): auc(*rows) for name, output, _, rows in found}


def figures_at_threshold(suite: Suite, model: ModelMargins) -> Figures:
    """Precision, recall and F1 of `hate`, and on K-MHaS the macro-F1 over its labels if the model has them all."""
    found: Figures = {}
    for name, output, _, (positive, margins, weights) in _labelled_rows(suite, model):
        if output == HATE:
            flagged = margins >= 0
            found[name, "precision"] = precision(positive, flagged, weights)
            found[name, "recall"] = share(flagged[positive], weights[:, positive])
            found[name, "f1"] = f1(positive, flagged, weights)
            found[name, "macro_f1"] = (found[name, "f1"] + f1(~positive, ~flagged, weights)) / 2
    if KMHAS in suite.sets and {*_KMHAS_OUTPUTS} <= model.by_output.keys() & suite.sets[KMHAS].labels.keys():
        found[KMHAS, NINE_LABELS] = _nine_label_macro_f1(suite.sets[KMHAS], model)
    return found


def figures_in_use(suite: Suite, model: ModelMargins) -> Figures:
    """Calibration error, and precision and recall within each budget of false alarms, on the reference and K-MHaS."""
    found: Figures = {}
    for name, output, labelled, (positive, margins, weights) in _labelled_rows(suite, model):
        if name not in (suite.reference, KMHAS) or positive.all():
            continue
        scores = model.probabilities(output, name)[labelled]
        figures = {"calibration_error": calibration_error(positive, scores, weights)}
        for percent in BUDGETS:
            flagged = margins >= threshold_at_fpr(~positive, margins, weights, percent / 100)[:, None]
            hits, alarms = (np.einsum("rt,rt->r", weights, flags) for flags in (flagged & positive, flagged))
            figures[budget_name("precision", percent)] = hits / np.maximum(alarms, 1)
            figures[budget_name("recall", percent)] = hits / np.maximum(weights @ positive, 1)
        found |= {(name, figure_name(output, figure)): values for figure, values in figures.items()}
    return found


def _labelled_rows(
    suite: Suite, model: ModelMargins, outputs: Sequence[str] = (HATE, TOXIC)
) -> Iterator[tuple[str, str, Flags, tuple[Flags, Floats, Floats]]]:
    """For each corpus and output: which rows are labelled, and those rows' labels, margins and weights."""
    for name in suite.labelled:
        corpus = suite.sets[name]
        for output in (output for output in outputs if output in corpus.labels):
            rows, positive = corpus.labels[output]
            # Implied labels are one-sided: a corpus of abuse marks no row as hate, and one of hate none as not toxic.
            if not positive.any() or (output != HATE and positive[rows].all()):
                continue
            weights = corpus.weights if rows.all() else corpus.weights[:, rows]
            yield name, output, rows, (positive[rows], model.margins(output)[name][rows], weights)


def _nine_label_macro_f1(kmhas: ResampledSet, model: ModelMargins) -> Floats:
    """K-MHaS's ninth label, not_hate, marks a row with none of the other eight: the opposite of `toxic`."""
    pairs = [(kmhas.labels[output][1], model.margins(output)[KMHAS] >= 0) for output in _KMHAS_OUTPUTS]
    pairs.append((kmhas.harmless, model.margins(TOXIC)[KMHAS] < 0))
    mean: Floats = np.mean([f1(positive, flagged, kmhas.weights) for positive, flagged in pairs], axis=0)
    return mean
