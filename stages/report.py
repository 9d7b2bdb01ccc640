"""Write the table of our results beside the thesis's, and the plots."""

from pathlib import Path

from common import note, params, run
from ohae.files import read_json, write_text
from ohae.models.settings import EncoderSettings
from ohae.report.thesis_page import ThesisPage
from ohae.report.tsv import read_tsv, write_tsv
from ohae.report.variant_plots import plot_against_recall, plot_by_domain, plot_by_keyword, plot_implicit, plot_training

PLOTS = Path("metrics/plots")


def main() -> None:
    recall = params("evaluate.recall", float)
    intervals = read_tsv(Path("metrics/details/intervals.tsv"))
    sets = read_json(Path("metrics/data/sets.json"))["test"]
    encoder = params(f"encoders.{params('train.encoder', str)}", EncoderSettings)
    facts = params("prepare", dict[str, object]) | {"checkpoint": encoder.name, "layers": encoder.layers or "all"}
    restyled = {k: v for k, v in read_json(Path("metrics/restyled/dev.json")).items() if k != "note"}
    write_text(Path("metrics/README.md"), ThesisPage(intervals, sets, restyled).markdown(facts, recall, note()))

    by_domain = [
        {
            "model": r["model"],
            "domain": r["set"],
            "rows": r["rows"],
            "fpr_at_recall": r["value"],
            "low": r["low"],
            "high": r["high"],
        }
        for r in intervals
        if (r["subset"], r["figure"]) == ("all", "fpr_at_recall") and r["model"] != "constant"
    ]
    write_tsv(PLOTS / "by_domain.tsv", ({"bar": f"{row['domain']}: {row['model']}", **row} for row in by_domain))
    unreviewed = sum(counts["unreviewed"] for counts in sets.values())
    caveat = " ".join(filter(None, [note(), f"{unreviewed} sentences are unreviewed." if unreviewed else ""]))
    plot_by_domain(PLOTS / "by_domain.png", by_domain, recall, caveat)
    plot_by_keyword(PLOTS / "by_keyword.png", read_tsv(Path("metrics/details/keywords.tsv")), recall, caveat)
    plot_against_recall(PLOTS / "against_recall.png", read_tsv(Path("metrics/details/recall.tsv")), recall, caveat)
    plot_implicit(PLOTS / "implicit.png", read_tsv(Path("metrics/details/implicit.tsv")), recall, note())

    seeds = params("seeds", list[int])
    curves = [
        {"model": variant if len(seeds) == 1 else f"{variant}/{seed}", **point}
        for variant in params("variants", dict[str, object])
        for seed in seeds
        for point in read_json(Path(f"data/curves/{variant}/{seed}.json"))
    ]
    write_tsv(PLOTS / "training.tsv", curves)
    plot_training(PLOTS / "training.png", curves, note())


if __name__ == "__main__":
    run(main)
