"""Write the logits of a model or a filter that the pipeline did not train."""

from ohae.pipeline import layout, params
from ohae.pipeline.scoring import write_logits
from ohae.pipeline.stage import run


def main(name: str) -> None:
    write_logits(params.COMPARED.entry(name).scoring(), layout.compared_logits(name))


if __name__ == "__main__":
    run(main)
