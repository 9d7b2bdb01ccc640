"""Choose a variant, its blend, calibration and threshold on the valid sets, and save it as the model to ship."""

import shutil
from pathlib import Path

from common import params, run, save_metrics
from ohae.corpora.records import read_records
from ohae.evaluation.false_positives import figures
from ohae.evaluation.release import ReleaseSettings, merits
from ohae.evaluation.suite import Margins, Suite
from ohae.files import read_json
from ohae.models.card import Provenance, write_card
from ohae.models.encoder import EncoderClassifier
from ohae.models.saved import read_manifest
from ohae.training.settings import VariantSettings
from releasing import ENCODER, release
from suites import judging

RELEASE = Path("data/models/release")


def card_scores(suite: Suite, margins: Margins) -> dict[str, float]:
    found = figures(suite, margins)
    scores = {figure: found["valid", figure][0] for figure in ("f1", "auc", "recall")}
    return scores | {f"{domain} fpr_at_recall": found[domain, "fpr_at_recall"][0] for domain in suite.domains}


def main() -> None:
    settings, variants = params("release", ReleaseSettings), params("variants", dict[str, VariantSettings])
    valid, seed = judging("valid"), params("seeds", list[int])[0]
    candidates = {name: merits(valid.suite, valid.seeds_of(name), settings) for name in variants}
    chosen = max(candidates, key=lambda name: candidates[name]["merit"])

    trained, training = Path(f"data/models/{chosen}/{seed}"), Path(f"data/training/{chosen}")
    encoder = EncoderClassifier.load(trained, read_manifest(trained))
    released = release(encoder, read_records(training / "rows.jsonl"), valid.suite, valid.seeds_of(chosen)[0], RELEASE)

    method = f"The variant `{chosen}`, seed {seed}: {encoder.origin}, tuned with `{variants[chosen]}`."
    models = {RELEASE: (f"The release. {method}", released.margins)}
    if released.ngram_share:
        blend = f"An n-gram model fitted on the same rows has a share of {released.ngram_share} in the score."
        models = {
            RELEASE: (f"The release. {method} {blend}", released.margins),
            RELEASE / "members" / ENCODER: (f"The release's encoder alone. {method}", released.encoder_margins),
        }
    provenance = Provenance(**read_json(training / "provenance.json"))
    for folder, (text, margins) in models.items():
        # Plain copies of the bytes, since files linked from DVC's cache are read-only.
        shutil.copytree(trained / "sampler", folder / "sampler", copy_function=shutil.copyfile)
        write_card(folder, text, provenance, card_scores(valid.suite, margins), settings.calibration != "none")

    choice = {"variant": chosen, "ngram_share": released.ngram_share, "threshold": released.threshold}
    blends = {f"{share:.0%}": found for share, found in released.merits.items()}
    save_metrics("metrics/release/choice.json", choice | {"variants": candidates, "ngram_shares": blends})


if __name__ == "__main__":
    run(main)
