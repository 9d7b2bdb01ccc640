"""Turn the two-class models' logits into metrics: on the valid side for choices, and on the test side for reports."""

from ohae.pipeline import layout, params
from ohae.pipeline.evaluating import evaluate
from ohae.pipeline.stage import run


def main() -> None:
    seeds = params.SEEDS.read()
    logits = {name: [layout.variant_logits(name, seed) for seed in seeds] for name in params.VARIANTS.names()}
    logits |= {"release": [layout.RELEASE_LOGITS], "packaged": [layout.PACKAGED_LOGITS], "ngram": [layout.NGRAM_LOGITS]}
    logits |= {name: [layout.compared_logits(name)] for name in params.COMPARED.names()}
    evaluate("valid", logits)
    evaluate("test", logits)


if __name__ == "__main__":
    run(main)
