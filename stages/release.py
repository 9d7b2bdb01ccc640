"""Save the best model by the rule on the valid sets: the packaged one, alone or blended with a variant."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ohae.corpora.records import read_records
from ohae.files import copy_folder, read_json
from ohae.models.card import Provenance, write_card
from ohae.models.combined import save_combined
from ohae.models.saved import read_manifest, set_outputs
from ohae.outputs import HATE
from ohae.pipeline import layout, params
from ohae.pipeline.cards import provenance
from ohae.pipeline.release_settings import ReleaseSettings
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
    settings = params.RELEASE.read()
    choice = try_blends(settings) if settings.blend.shares else {"variant": PACKAGED, "ngram_share": 1}
    if choice["ngram_share"] == 1:
        copy_folder(layout.PACKAGED, layout.RELEASE)
    copy_folder(layout.SAMPLER, layout.RELEASE / "sampler")
    thresholds = {name: output.threshold for name, output in read_manifest(layout.RELEASE).outputs.items()}
    save_metrics(layout.RELEASE_CHOICE, choice | {"threshold": thresholds[HATE], "thresholds": thresholds})


def try_blends(settings: ReleaseSettings) -> dict[str, Any]:
    """Blend the best variant with the packaged model, and save the best blend if it wins. Returns what was tried."""
    seeds, valid = params.SEEDS.read(), load_suite("valid")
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
    if share < 1:
        with TemporaryDirectory() as saved:
            copy_folder(layout.trained_model(layout.trained(chosen, seeds[0])), Path(saved, ENCODER))
            copy_folder(layout.PACKAGED, Path(saved, PACKAGED))
            save_combined(layout.RELEASE, joins[share], Path(saved))
        finish_blend(chosen, share, settings)
    by_share = {f"{share:.0%}": terms for share, terms in blends.items()}
    return {"variant": chosen, "ngram_share": share, "variants": variants, "ngram_shares": by_share}


def finish_blend(variant: str, share: float, settings: ReleaseSettings) -> None:
    """Calibrate it, and give it its card."""
    valid = load_suite("valid", whole=True)
    scores = calibrated_scores(layout.RELEASE, valid, settings)
    set_outputs(layout.RELEASE, scores[valid.reference].outputs)
    method = f"The variant `{variant}`, blended with the packaged model, whose share is {share}. {PACKAGED_METHOD}"
    data = Provenance(**read_json(layout.PACKAGED_PROVENANCE))
    its = provenance(read_records(layout.training_rows(layout.training_inputs(variant))))
    data = data.model_copy(update={"credits": data.credits | its.credits})
    write_card(layout.RELEASE, method, data, card_figures(valid, scores), settings.calibration != "none")


if __name__ == "__main__":
    run(main)
