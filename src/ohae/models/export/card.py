"""An export's card: that of its source, and how to run the export."""

from pathlib import Path

from ohae.errors import OhaeError
from ohae.models.binary import Regrouped
from ohae.models.exported_encoder import GRAPH

CARD = "README.md"
_OPENING = "## This export\n\n- ohae opens this folder as a model, with no need of PyTorch.\n"


def read_card(folder: Path) -> str:
    """Empty if the model has none."""
    path = folder / CARD
    try:
        return path.read_text(encoding="utf-8-sig") + "\n" if path.is_file() else ""
    except UnicodeError:
        raise OhaeError(f"{path} is not UTF-8 text: save it as UTF-8") from None


def encoder_section(outputs: Regrouped, max_tokens: int) -> str:
    head = outputs.heads[outputs.output]
    classes = outputs.model.tasks[head.task]
    columns = ", ".join(f"`{name}` ({each.settings.threshold})" for name, each in outputs.heads.items())
    return f"""{_OPENING}\
- `{GRAPH}` takes `input_ids` and `attention_mask`, as 64-bit integers, from the tokenizer beside it.
- Its output `logits` is for the task `{head.task}`: {", ".join(classes)}.
- Its output `score` is the probability of {" or ".join(classes[column] for column in head.flagged)}. \
Flag a text at {head.settings.threshold} or more.
- Its output `scores` has these columns, each with its threshold in brackets: {columns}.
- The window is {max_tokens} tokens. If you run the graph yourself, split or truncate a longer text.
"""


def ngram_section() -> str:
    return f"{_OPENING}- It is an n-gram model: a vocabulary and a table of weights, with no ONNX graph.\n"


def blend_section() -> str:
    return f"{_OPENING}- It blends the models in `members/`. A member alone gives other scores than the blend.\n"
