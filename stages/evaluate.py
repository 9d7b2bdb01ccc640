"""Turn the two-class models' logits into metrics: on the valid sets for choosing, and on dev and test for reporting."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from common import params, run, save_metrics
from ohae.corpora.records import read_records
from ohae.evaluation.false_positives import figures, headline, interval_rows, keyword_rows, over_seeds, recall_curve
from ohae.evaluation.intervals import BootstrapSettings
from ohae.evaluation.subgroups import subgroup_aucs, subgroup_rows
from ohae.evaluation.suite import EvaluationSettings, Margins, Suite
from ohae.models.scores import Scores
from ohae.report.tsv import Row, write_tsv
from ohae.sampling.keyword_lists import KeywordLists


def load(reference: str, part: str, challenges: list[str]) -> tuple[Suite, dict[str, list[Margins]]]:
    """The sets, and each model's margins on them by seed."""
    domains = list(params("domains", dict[str, object]))
    labelled = {reference: read_records(Path(f"data/comments/{reference}.jsonl"))}
    labelled |= {name: read_records(Path(f"data/challenge/{name}.jsonl")) for name in challenges}
    suite = Suite.of(
        labelled,
        {domain: read_records(Path(f"data/sets/{part}/{domain}.jsonl")) for domain in domains},
        KeywordLists.load(Path("data/keywords.json")),
        params("evaluate", EvaluationSettings),
        params("bootstrap", BootstrapSettings),
    )
    files = {reference: reference} | {c: f"challenge/{c}" for c in challenges} | {d: f"{part}/{d}" for d in domains}

    def margins(folder: str) -> Margins:
        return {n: s.margins(Scores.load(Path(folder, f"{files[n]}.json")), folder) for n, s in suite.samples.items()}

    models = {
        variant: [margins(f"data/logits/variants/{variant}/{seed}") for seed in params("seeds", list[int])]
        for variant in params("variants", dict[str, object])
    }
    return suite, models | {"ngram": [margins("data/logits/ngram")], "constant": [suite.always_hate()]}


def write_figures(suite: Suite, models: Mapping[str, list[Margins]], folder: str, intervals: str) -> None:
    measured = {name: over_seeds(figures, suite, seeds) for name, seeds in models.items()}
    for name, by_seed in measured.items():
        save_metrics(f"{folder}/{name}.json", headline(suite, by_seed))
    baseline = measured.get("baseline")
    write_tsv(
        Path(intervals), ({"model": m, **row} for m in models for row in interval_rows(suite, measured[m], baseline))
    )


def main() -> None:
    write_figures(*load("valid", "valid", []), "metrics/valid", "metrics/details/valid_intervals.tsv")
    suite, models = load("dev", "test", sorted(path.stem for path in Path("data/challenge").iterdir()))
    write_figures(suite, models, "metrics/variants", "metrics/details/intervals.tsv")

    del models["constant"]
    tables: dict[str, Mapping[str, Iterable[Row]]] = {
        "keywords": {name: keyword_rows(suite, seeds) for name, seeds in models.items()},
        "recall": {name: recall_curve(suite, seeds) for name, seeds in models.items()},
        "subgroups": {name: subgroup_rows(over_seeds(subgroup_aucs, suite, seeds)) for name, seeds in models.items()},
    }
    for table, by_model in tables.items():
        rows = ({"model": name, **row} for name, its_rows in by_model.items() for row in its_rows)
        write_tsv(Path(f"metrics/details/{table}.tsv"), rows)


if __name__ == "__main__":
    run(main)
