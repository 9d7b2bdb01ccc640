"""Outputs: the named yes-or-no questions that a model answers, such as `hate` or `profanity`.

A classifier learns each output as a two-class task of its own. BEEP!'s tasks `hate` and `gender` are something else.
"""

from collections.abc import Iterable, Mapping

HATE, NOT_HATE = "hate", "not_hate"
TOXIC, PROFANITY = "toxic", "profanity"

_AIMED_AT = {
    "gender": "a gender or a sexual orientation",
    "age": "an age group",
    "origin": "people from a region or a country, or migrants",
    "race": "a race",
    "religion": "a religion's believers",
    "politics": "a political side",
    "appearance": "people for their looks",
}
TARGETS = tuple(_AIMED_AT)
MEANINGS = {
    HATE: "hostility aimed at a group",
    TOXIC: "hateful, insulting, abusive or threatening, whoever it is aimed at",
    PROFANITY: "swearing, hostile or not",
    **{target: f"hate aimed at {whom}" for target, whom in _AIMED_AT.items()},
}

# Saved models that have only `hate` call its task this, so the others' names extend it.
_HATE_TASK = "binary"


def task_of(output: str) -> str:
    return _HATE_TASK if output == HATE else f"{_HATE_TASK}_{output}"


def output_of(task: str) -> str | None:
    """None for a task that is no output's."""
    stem, _, output = task.partition("_")
    return (output or HATE) if stem == _HATE_TASK else None


def tasks_of(outputs: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Each output's task, with its two classes."""
    return {task_of(output): (f"not_{output}", output) for output in outputs}


def with_implied(labels: Mapping[str, bool]) -> dict[str, bool]:
    """Hate is toxic, and only hate has a target."""
    known = dict(labels)
    if known.get(HATE):
        known.setdefault(TOXIC, True)
    if known.get(TOXIC) is False:
        known.setdefault(HATE, False)
    return dict.fromkeys(TARGETS, False) | known if known.get(HATE) is False else known
