"""Write the page of the two-class models' results, and its plots."""

from ohae.pipeline import layout, params
from ohae.pipeline.reporting import plot_curves, report
from ohae.pipeline.stage import run


def main() -> None:
    encoder, comments = params.ENCODERS.entry(params.TRAIN.read().encoder), params.PREPARE.read()
    facts = {"mapping": comments.mapping, "select_on": comments.select_on}
    report(facts | {"checkpoint": encoder.name, "layers": encoder.layers or "all"}, params.EVALUATE.read().recall)
    seeds = params.SEEDS.read()
    plot_curves({name: {seed: layout.curve(name, seed) for seed in seeds} for name in params.VARIANTS.names()})


if __name__ == "__main__":
    run(main)
