"""Choose a variant, its calibration and its threshold on the valid sets, and save it as the model to ship."""

import shutil
from pathlib import Path

from common import params, run, save_metrics
from ohae.evaluation.false_positives import figures
from ohae.evaluation.release import ReleaseSettings, decide, merits
from ohae.files import read_json
from ohae.models.card import Provenance, write_card
from ohae.models.encoder import EncoderClassifier
from ohae.models.saved import read_manifest
from ohae.training.settings import VariantSettings
from suites import judging

RELEASE = Path("data/models/release")


def main() -> None:
    settings, variants = params("release", ReleaseSettings), params("variants", dict[str, VariantSettings])
    valid, seed = judging("valid"), params("seeds", list[int])[0]
    candidates = {name: merits(valid.suite, valid.seeds_of(name), settings) for name in variants}
    chosen = max(candidates, key=lambda name: candidates[name]["merit"])
    margins = valid.seeds_of(chosen)[0]
    decision = decide(valid.suite, margins, settings)

    trained = Path(f"data/models/{chosen}/{seed}")
    model = EncoderClassifier.load(trained, read_manifest(trained))
    model.network.rescale(decision.slope, decision.intercept)
    shutil.copytree(trained / "sampler", RELEASE / "sampler", copy_function=shutil.copyfile)
    model.save(RELEASE, decision.threshold)

    found = figures(valid.suite, decision.margins(margins))
    scores = {figure: found["valid", figure][0] for figure in ("f1", "auc", "recall")}
    scores |= {f"{domain} fpr_at_recall": found[domain, "fpr_at_recall"][0] for domain in valid.suite.domains}
    method = f"The release: the variant `{chosen}`, seed {seed}. {model.origin}, tuned with `{variants[chosen]}`."
    provenance = Provenance(**read_json(Path(f"data/training/{chosen}/provenance.json")))
    write_card(RELEASE, method, provenance, scores, calibrated=settings.calibration != "none")
    save_metrics("metrics/release/choice.json", {"variant": chosen, **vars(decision), "candidates": candidates})


if __name__ == "__main__":
    run(main)
