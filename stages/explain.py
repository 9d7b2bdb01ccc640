"""Measure how much the keywords matter to each variant, and draw the variants side by side on a few sentences."""

from dataclasses import replace

from tqdm import tqdm

from ohae.corpora.keywords import KeywordLists
from ohae.corpora.records import read_records
from ohae.explain.hierarchy import Explanation, explain
from ohae.explain.image import plot_explanations
from ohae.explain.keywords import Occurrences, keyword_rows, mean_square, plot_importances
from ohae.explain.soc import context_source
from ohae.models.detector import open_detector
from ohae.pipeline import layout, params
from ohae.pipeline.stage import note, run, save_metrics
from ohae.pipeline.suites import explained_models
from ohae.tables.printed import write_tsv


def main() -> None:
    settings = params.EXPLAIN.read()
    variants = explained_models()
    keywords = KeywordLists.load(layout.KEYWORDS)
    occurrences = Occurrences.choose(
        (record.text for record in read_records(layout.comments("valid"))),
        keywords.matcher(),
        context_source(layout.SAMPLER, settings),
        settings.occurrences,
        settings.seed,
    )

    importances = {}
    drawings: dict[str, list[Explanation]] = {name: [] for name in settings.sentences}
    for variant, (model, _) in tqdm(variants.items(), desc="explaining"):
        detector = replace(open_detector(model), name=variant, sampler=layout.SAMPLER)
        importances[variant] = occurrences.importances(detector.margins)
        for name, text in settings.sentences.items():
            drawings[name].append(
                explain(detector, text, neighbours=settings.neighbours, samples=settings.samples, seed=settings.seed)
            )

    squares = {
        name: {variant: mean_square(importances[variant], its_keywords) for variant in variants}
        for name, its_keywords in keywords.lists.items()
    }
    save_metrics(layout.EXPLANATIONS / "importance.json", {"mean_square": squares})
    rows = keyword_rows(importances, keywords.lists, next(iter(variants)))
    write_tsv(layout.EXPLANATIONS / "keywords.tsv", rows)
    plot_importances(layout.EXPLANATIONS / "keywords.png", rows, note())
    for name, explanations in drawings.items():
        plot_explanations(
            layout.EXPLANATIONS / f"sentences/{name}.png", explanations, f"{settings.caption} {note()}".strip()
        )


if __name__ == "__main__":
    run(main)
