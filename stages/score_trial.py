"""Write one trial's logits on the sets that its study reports, on both sides."""

from pathlib import Path

from ohae.pipeline import layout
from ohae.pipeline.scoring import score_sets
from ohae.pipeline.stage import run
from ohae.pipeline.suites import REFERENCES, trial_sets


def main(study: str, name: str, model: str) -> None:
    for part in REFERENCES:
        sets = [layout.suite(part) / f"{each}.jsonl" for each in trial_sets(study, part)]
        score_sets(Path(model), sets, layout.side_logits(layout.trial_logits(study, name), part))


if __name__ == "__main__":
    run(main)
