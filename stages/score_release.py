"""Write the release's logits on one side. Its encoder is a variant's, so those logits are read and not made again."""

from ohae.corpora.records import read_records
from ohae.files import read_json
from ohae.models.scores import Scores
from ohae.pipeline import layout, params
from ohae.pipeline.release_scores import release_scorer
from ohae.pipeline.stage import run


def main(part: str) -> None:
    variant = layout.variant_logits(read_json(layout.RELEASE_CHOICE)["variant"], params.SEEDS.read()[0])
    score = release_scorer(layout.RELEASE)
    for path in sorted(layout.suite(part).glob("*.jsonl")):
        name = f"{path.stem}.json"
        of_encoder = Scores.load(layout.side_logits(variant, part) / name)
        score(read_records(path), of_encoder).save(layout.side_logits(layout.RELEASE_LOGITS, part) / name)


if __name__ == "__main__":
    run(main)
