"""Write the page of the two-class models' results, and its plots."""

from ohae.pipeline import params
from ohae.pipeline.reporting import plot_curves, report
from ohae.pipeline.stage import run


def main() -> None:
    encoder, comments = params.ENCODERS.entry(params.TRAIN.read().encoder), params.PREPARE.read()
    facts = {"mapping": comments.mapping, "select_on": comments.select_on}
    report(facts | {"checkpoint": encoder.name, "layers": encoder.layers or "all"}, params.EVALUATE.read().recall)
    plot_curves(params.VARIANTS.names(), params.SEEDS.read())


if __name__ == "__main__":
    run(main)
