"""Choose a variant, its blend, calibrations and thresholds on the valid sets, and save it as the model to ship."""

from functools import partial

from ohae.corpora.records import read_records
from ohae.files import copy_folder
from ohae.models.card import write_card
from ohae.outputs import HATE
from ohae.pipeline import layout, params
from ohae.pipeline.card_figures import card_figures
from ohae.pipeline.cards import provenance
from ohae.pipeline.recipes import resources
from ohae.pipeline.release_rule import WEIGHTED_SUM, rule_terms
from ohae.pipeline.release_scores import ENCODER
from ohae.pipeline.releasing import release_model
from ohae.pipeline.stage import run, save_metrics
from ohae.pipeline.suites import load_suite, stored_scores
from ohae.pipeline.training_inputs import TrainingLog


def main() -> None:
    settings, seeds, valid = params.RELEASE.read(), params.SEEDS.read(), load_suite("valid")
    scores = {n: [stored_scores(valid, layout.variant_logits(n, s)) for s in seeds] for n in params.VARIANTS.names()}
    candidates = {name: rule_terms(valid, by_seed, settings) for name, by_seed in scores.items()}
    chosen = max(candidates, key=lambda name: candidates[name][WEIGHTED_SUM])
    trained, rows = layout.trained(chosen, seeds[0]), read_records(layout.training_rows(layout.training_inputs(chosen)))
    encoder, offered = layout.trained_model(trained), partial(resources, params.DOMAINS.names())
    released = release_model(encoder, rows, offered, valid, scores[chosen][0], settings, layout.RELEASE)

    origin, recipe = TrainingLog.of(trained).origin, params.VARIANTS.entry(chosen)
    method = f"The variant `{chosen}`, seed {seeds[0]}: {origin}, tuned with `{recipe}`."
    cards = {layout.RELEASE: (f"The release. {method}", released.scores, released.rows)}
    if released.ngram_share:
        blend = f"An n-gram model has a share of {released.ngram_share} in the score."
        alone = f"The release's encoder alone. {method}"
        cards = {
            layout.RELEASE: (f"The release. {method} {blend}", released.scores, released.rows),
            layout.RELEASE / "members" / ENCODER: (alone, released.encoder_scores, rows),
        }
    for folder, (text, its_scores, its_rows) in cards.items():
        copy_folder(layout.SAMPLER, folder / "sampler")
        write_card(folder, text, provenance(its_rows), card_figures(valid, its_scores), settings.calibration != "none")

    def with_merit(terms: dict[str, float]) -> dict[str, float]:
        return terms | {"merit": terms[WEIGHTED_SUM]}  # Its key in 0.1.

    thresholds = {name: output.threshold for name, output in released.scores[valid.reference].outputs.items()}
    choice = {"variant": chosen, "ngram_share": released.ngram_share, "threshold": thresholds[HATE]}
    tried = {
        "variants": {name: with_merit(terms) for name, terms in candidates.items()},
        "ngram_shares": {f"{share:.0%}": with_merit(terms) for share, terms in released.terms.items()},
    }
    save_metrics(layout.RELEASE_CHOICE, choice | {"thresholds": thresholds} | tried)


if __name__ == "__main__":
    run(main)
