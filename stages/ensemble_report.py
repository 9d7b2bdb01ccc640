"""Report one task's members and ensembles on dev, and write its Kaggle submission."""

from pathlib import Path

from common import note, params, run, save_metrics
from ohae.corpora.records import read_records
from ohae.ensemble.members import read_logits
from ohae.ensemble.selection import Selection
from ohae.ensemble.settings import EnsembleSettings
from ohae.evaluation.intervals import BootstrapSettings
from ohae.evaluation.judged import Judged
from ohae.evaluation.tasks import ScoredSet
from ohae.files import write_text
from ohae.report.ensemble_page import task_page
from ohae.report.ensemble_plots import plot_confusion, plot_cooccurrence, plot_weights
from ohae.report.ensemble_results import TaskResults
from ohae.report.ensemble_submission import write_submission


def scored(split: str, folder: Path, names: list[str]) -> ScoredSet:
    records = read_records(Path(f"data/comments/tasks/{split}.jsonl"))
    return ScoredSet(records, read_logits(folder, names, split, records))


def main(task: str) -> None:
    settings = params("ensemble", EnsembleSettings)
    train = read_records(Path("data/comments/tasks/train.jsonl"))
    valid, dev = (
        scored(split, Path("data/logits/members"), settings.members_needed(task)) for split in ("valid", "dev")
    )
    predictions = Path("data/logits/ensembles", task)
    test = scored("test", predictions, ["selected"])

    selection = Selection.load(predictions / "selection.json")
    results = TaskResults.of(selection, train, valid, dev, settings, params("bootstrap", BootstrapSettings))

    folder = Path("metrics/tasks", task)
    save_metrics(f"{folder}.json", results.headline())
    save_metrics(f"{folder}/details.json", results.details())
    save_metrics(f"{folder}/weights.json", results.weights())
    write_text(folder / "README.md", task_page(results, note()))
    plot_confusion(folder / "confusion.png", results, note())
    plot_weights(folder / "weights.png", results, note())
    plot_cooccurrence(folder / "cooccurrence.png", results, note())
    methods = {key: selection.methods[name].combination for key, name in selection.headline.items()}
    predicted = {key: combination.predict(dev.logits) for key, combination in methods.items()}
    Judged.of_task(dev.records, dev.labels(task), predicted).save(Path(f"data/judged/{task}.json"))
    texts = [record.text for record in test.records]
    write_submission(Path(f"data/submissions/{task}.csv"), texts, test.predicted("selected", task))


if __name__ == "__main__":
    run(main)
