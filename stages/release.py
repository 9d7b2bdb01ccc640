"""Save the best model by the rule on the valid sets: the packaged one, alone or blended with a variant."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ohae.corpora.records import read_records
from ohae.files import copy_folder, read_json
from ohae.models.card import Provenance, write_card
from ohae.models.combined import save_combined
from ohae.models.saved import set_outputs
from ohae.outputs import HATE
from ohae.pipeline import layout, params
from ohae.pipeline.cards import provenance
from ohae.pipeline.releasing import (
    ENCODER,
    PACKAGED,
    PACKAGED_METHOD,
    WEIGHTED_SUM,
    best_share,
    blended,
    calibrated_scores,
    card_figures,
    combinations,
    rule_terms,
)
from ohae.pipeline.scoring import saved_model
from ohae.pipeline.stage import run, save_metrics
from ohae.pipeline.suites import load_suite, stored_scores


def main() -> None:
    settings, seeds, valid = params.RELEASE.read(), params.SEEDS.read(), load_suite("valid")
    scores = {n: [stored_scores(valid, layout.variant_logits(n, s)) for s in seeds] for n in params.VARIANTS.names()}
    variants = {name: rule_terms(valid, by_seed, settings) for name, by_seed in scores.items()}
    chosen, score = max(variants, key=lambda name: variants[name][WEIGHTED_SUM]), saved_model(layout.PACKAGED)
    members = {s: {ENCODER: scores[chosen][0][s], PACKAGED: score(each.records)} for s, each in valid.sets.items()}
    joins = {share: combinations(members[valid.reference], share) for share in (1, *settings.blend.shares)}
    blends = {
        share: rule_terms(valid, [{name: blended(join, each) for name, each in members.items()}], settings)
        for share, join in joins.items()
    }
    share = best_share({share: terms[WEIGHTED_SUM] for share, terms in blends.items()}, settings.blend)

    method, data = PACKAGED_METHOD, Provenance(**read_json(layout.PACKAGED_PROVENANCE))
    if share == 1:
        copy_folder(layout.PACKAGED, layout.RELEASE)
    else:
        with TemporaryDirectory() as saved:
            copy_folder(layout.trained_model(layout.trained(chosen, seeds[0])), Path(saved, ENCODER))
            copy_folder(layout.PACKAGED, Path(saved, PACKAGED))
            save_combined(layout.RELEASE, joins[share], Path(saved))
        method = f"The variant `{chosen}`, blended with the packaged model, whose share is {share}. {method}"
        its = provenance(read_records(layout.training_rows(layout.training_inputs(chosen))))
        data = data.model_copy(update={"credits": data.credits | its.credits})
    whole = load_suite("valid", whole=True)
    released = calibrated_scores(layout.RELEASE, whole, settings)
    set_outputs(layout.RELEASE, outputs := released[whole.reference].outputs)
    copy_folder(layout.SAMPLER, layout.RELEASE / "sampler")
    write_card(layout.RELEASE, method, data, card_figures(whole, released), settings.calibration != "none")

    thresholds = {name: output.threshold for name, output in outputs.items()}
    choice = {"variant": chosen, "ngram_share": share, "threshold": thresholds[HATE], "thresholds": thresholds}
    tried = {"variants": variants, "ngram_shares": {f"{share:.0%}": terms for share, terms in blends.items()}}
    save_metrics(layout.RELEASE_CHOICE, choice | tried)


if __name__ == "__main__":
    run(main)
