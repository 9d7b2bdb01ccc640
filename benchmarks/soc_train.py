"""Training with `soc_pmi`'s estimated penalty against plain training, and its effect against the exact penalty's."""

from collections.abc import Callable
from functools import partial

from benchmarks.harness import Result, race
from benchmarks.project import comments, made, one_epoch, params
from ohae.corpora.records import read_records
from ohae.corpora.tasks import BINARY
from ohae.explain.keywords import Occurrences, mean_square
from ohae.explain.settings import ExplainSettings
from ohae.explain.soc import context_source
from ohae.models.detector import Detector
from ohae.sampling.keyword_lists import KeywordLists
from ohae.training.loop import train
from ohae.training.mitigations.soc import Soc

ROWS, ROUNDS = 1280, 2
# Scoring all of valid would take a share of so short a training that it does not take of a whole one.
VALID_ROWS = 64


def benchmark() -> Result:
    settings, rows = one_epoch(), read_records(made("training/soc_pmi/rows.jsonl"))[:ROWS]
    estimated = Soc.model_validate(params()["variants"]["soc_pmi"]["soc"])
    fit = partial(train, made(f"encoders/{settings.encoder}"), [BINARY], rows, comments("valid")[:VALID_ROWS], settings)
    models: dict[str, Detector] = {}

    def training(name: str, *penalties: Soc) -> Callable[[], None]:
        return lambda: models.update({name: Detector(name, fit(0, penalties).model, 0.5, None)})

    result = race(training("estimated", estimated), training("plain"), len(rows), "rows", ROUNDS)
    training("exact", estimated.model_copy(update={"occurrences": None}))()

    explain, keywords = ExplainSettings.model_validate(params()["explain"]), KeywordLists.load(made("keywords.json"))
    texts, contexts = (record.text for record in comments("valid")), context_source(made("sampler"), explain)
    occurrences = Occurrences.choose(texts, keywords.matcher(), contexts, explain.occurrences, explain.seed)
    squares = {
        name: mean_square(occurrences.importances(model.margins), keywords.lists[estimated.keywords])
        for name, model in models.items()
    }
    share = (squares["plain"] - squares["estimated"]) / (squares["plain"] - squares["exact"])
    return result | {"mean_square": squares, "share_of_exact_drop": share}
