"""Set each comparison row, XGBoost member and ensemble beside its reference, in one table."""

from pathlib import Path

from common import note, params, run, save_metrics
from ohae.corpora.records import read_records
from ohae.ensemble.members import declared_members, read_logits, require_known
from ohae.ensemble.selection import Selection
from ohae.ensemble.settings import EnsembleSettings
from ohae.evaluation.comparisons import ComparisonSettings, Contrast, compare
from ohae.evaluation.intervals import BootstrapSettings
from ohae.evaluation.tasks import ScoredSet
from ohae.files import write_text
from ohae.report.ensemble_comparisons import compare_ensembles, comparison_metrics, comparison_page


def scored(split: str, members: list[str], rows: list[str]) -> ScoredSet:
    records = read_records(Path(f"data/comments/tasks/{split}.jsonl"))
    of_members = read_logits(Path("data/logits/members"), members, split, records)
    return ScoredSet(records, {**of_members, **read_logits(Path("data/logits/comparisons"), rows, split, records)})


def main() -> None:
    settings = params("comparisons", ComparisonSettings)
    ensemble = params("ensemble", EnsembleSettings)
    bootstrap = params("bootstrap", BootstrapSettings)
    by_kind = params("members", dict[str, object])
    known = declared_members(by_kind)
    boosted = declared_members({"boosted": by_kind.get("boosted")})
    encoder_of = {name: params(f"members.boosted.{name}.member", str) for name in boosted}
    members = [settings.resolve(name, known)[0] for name in settings.rows]
    members += [*encoder_of, *encoder_of.values(), *(name for task in ensemble.tasks.values() for name in task.members)]
    require_known(members, known)
    valid, dev = (scored(split, members, list(settings.rows)) for split in ("valid", "dev"))

    contrasts = [Contrast(name, row.reference, row.describe()) for name, row in settings.rows.items()]
    contrasts += [Contrast(name, encoder, "head: XGBoost") for name, encoder in encoder_of.items()]
    comparisons = [row for contrast in contrasts for row in compare(contrast, valid, dev, bootstrap)]
    for task in ensemble.tasks:
        selection = Selection.load(Path("data/logits/ensembles", task, "selection.json"))
        comparisons += compare_ensembles(selection, valid, dev, bootstrap)

    save_metrics("metrics/comparisons.json", comparison_metrics(comparisons))
    write_text(Path("metrics/comparisons.md"), comparison_page(comparisons, note()))


if __name__ == "__main__":
    run(main)
