"""The models that the explanations and the audit show."""

from pathlib import Path

from common import params
from ohae.files import read_json


def shown_models() -> dict[str, tuple[Path, str]]:
    """Each one's folder and that of its logits. The baseline is first, and the release stands for its variant."""
    released = read_json(Path("metrics/release/choice.json"))["variant"]
    seed, variants = params("seeds", list[int])[0], params("variants", dict[str, object])
    names = sorted((name for name in variants if name != released or name == "baseline"), key="baseline".__ne__)
    shown = {name: (Path(f"data/models/{name}/{seed}"), f"data/logits/variants/{name}/{seed}") for name in names}
    return shown | {"release": (Path("data/models/release"), "data/logits/release")}
