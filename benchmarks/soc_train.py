"""Training with `soc_pmi`'s estimated penalty against plain training, and its effect against the exact penalty's."""

from collections.abc import Callable
from functools import partial

from benchmarks.harness import Result, race
from benchmarks.project import comments, made, one_epoch
from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import read_records
from ohae.explain.keywords import Occurrences, mean_square
from ohae.explain.soc import context_source
from ohae.models.detector import Detector
from ohae.outputs import HATE
from ohae.pipeline import layout, params
from ohae.training.loop import train
from ohae.training.mitigations.soc import Soc

ROWS, ROUNDS, OCCURRENCES = 768, 1, 2
# Scoring all of valid would take a share of so short a training that it does not take of a whole one.
VALID_ROWS = 64


def benchmark() -> Result:
    settings, rows = one_epoch(), read_records(made(layout.training_rows(layout.training_inputs("soc_pmi"))))[:ROWS]
    estimated = params.VARIANTS.entry("soc_pmi").mitigations["soc"]
    assert isinstance(estimated, Soc)
    encoder = made(layout.encoder(settings.encoder))
    fit = partial(train, encoder, [HATE], valid=comments("valid")[:VALID_ROWS], settings=settings, seed=0)
    models: dict[str, Detector] = {}

    def training(name: str, *penalties: Soc) -> Callable[[], None]:
        return lambda: models.update({name: Detector(name, fit(rows, penalties=penalties).model)})

    fit(rows[: settings.batch_size])  # The first training in a process is slower.
    result = race(training("estimated", estimated), training("plain"), len(rows), "rows", ROUNDS)
    training("exact", estimated.model_copy(update={"occurrences": None}))()

    explain, keywords = params.EXPLAIN.read(), KeywordLists.load(made(layout.KEYWORDS))
    texts, contexts = (record.text for record in comments("valid")), context_source(made(layout.SAMPLER), explain)
    every = Occurrences.choose(texts, keywords.matcher(), contexts, OCCURRENCES, explain.seed)
    penalised = keywords.lists[estimated.keywords]
    occurrences = Occurrences({keyword: its for keyword, its in every.contexts.items() if keyword in penalised})
    squares = {name: mean_square(occurrences.importances(model.margins), penalised) for name, model in models.items()}
    share = (squares["plain"] - squares["estimated"]) / (squares["plain"] - squares["exact"])
    return result | {
        "peer_is": "no peer, but our own plain training",
        "mean_square": squares,
        "share_of_exact_drop": share,
    }
