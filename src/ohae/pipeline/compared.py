"""The models that the explanations and the audit set side by side."""

from pathlib import Path

from ohae.files import read_json
from ohae.pipeline import layout, params


def compared_models() -> dict[str, tuple[Path, Path]]:
    """Each one's folder and that of its logits. The baseline is first, and the release stands for its variant."""
    released, seed = read_json(layout.RELEASE_CHOICE)["variant"], params.SEEDS.read()[0]
    names = [name for name in params.VARIANTS.names() if name != released or name == "baseline"]
    variants = {
        name: (layout.trained_model(layout.trained(name, seed)), layout.variant_logits(name, seed))
        for name in sorted(names, key="baseline".__ne__)
    }
    return variants | {"release": (layout.RELEASE, layout.RELEASE_LOGITS)}
