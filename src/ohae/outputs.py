"""The one table of outputs: the named yes-or-no questions that a model answers, such as `hate` or `profanity`.

A model carries its own outputs' names, so it may lack some of these and have others, such as a site's `spam`. The
functions here take any name. BEEP!'s three-class tasks `hate` and `gender` are something else.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

HATE, NOT_HATE = "hate", "not_hate"
TOXIC, SEVERE, THREAT = "toxic", "severe", "threat"
PROFANITY, SEXUAL, SELF_HARM = "profanity", "sexual", "self_harm"


@dataclass(frozen=True)
class Grade:
    """How one of a label's two leading digits gives an output."""

    place: int
    least: int
    in_doubt: tuple[int, ...] = ()


@dataclass(frozen=True)
class Output:
    meaning: str
    korean: str
    given_by: Grade | str
    """In a label of the labelling guide, such as `99pg`: a grade, or a tag's letter."""
    parent: str | None = None
    """It holds only where its parent does, and is never flagged without it."""
    protocols: tuple[str, ...] = ()
    """Perspective's attributes, in capitals, and OpenAI's categories. A name that several outputs list needs all."""
    parent_stands_in: bool = False
    """In those protocols, for a model that lacks it."""
    may_hide: bool = True
    """If not, its flag only ever asks for review."""


def _target(whom: str, korean: str, tag: str) -> Output:
    return Output(f"hate aimed at {whom}", korean, tag, HATE)


OUTPUTS: Mapping[str, Output] = {
    HATE: Output(
        "hostility aimed at a group",
        "혐오",
        Grade(1, least=5, in_doubt=(3, 4)),
        TOXIC,
        ("IDENTITY_ATTACK", "hate", "hate/threatening"),
    ),
    TOXIC: Output(
        "hateful, insulting, abusive or threatening, whoever it is aimed at",
        "악성",
        Grade(0, least=5, in_doubt=(3, 4)),
        protocols=("TOXICITY", "INSULT", "harassment"),
    ),
    SEVERE: Output(
        "the worst abuse: vicious or dehumanising",
        "심한 악성",
        Grade(0, least=8),
        TOXIC,
        ("SEVERE_TOXICITY",),
        parent_stands_in=True,
    ),
    THREAT: Output(
        "threatening, urging or wishing violence or death",
        "위협",
        "v",
        TOXIC,
        ("THREAT", "violence", "harassment/threatening", "hate/threatening"),
    ),
    PROFANITY: Output("swearing, hostile or not", "욕설", "p", protocols=("PROFANITY", "OBSCENE")),
    SEXUAL: Output(
        "explicit sexual talk, a sexual remark on a person, or solicitation",
        "성적 표현",
        "x",
        protocols=("SEXUALLY_EXPLICIT", "sexual"),
    ),
    SELF_HARM: Output(
        "talk of harming or killing oneself, or urging it on someone",
        "자해",
        "s",
        protocols=("self-harm", "self-harm/intent"),
        may_hide=False,
    ),
    "gender": _target("a gender", "성별", "g"),
    "orientation": _target("a sexual orientation or a gender identity", "성적 지향", "q"),
    "age": _target("an age group", "연령", "a"),
    "origin": _target("people from a region or a country, or migrants", "출신", "o"),
    "race": _target("a race", "인종", "r"),
    "religion": _target("a religion's believers", "종교", "f"),
    "politics": _target("a political side", "정치", "k"),
    "appearance": _target("people for their looks", "외모", "b"),
    "disability": _target("people with a disability or an illness", "장애", "d"),
}
TARGETS = tuple(name for name, output in OUTPUTS.items() if output.parent == HATE)
MEANINGS = {name: output.meaning for name, output in OUTPUTS.items()}


def korean_name(name: str) -> str:
    return OUTPUTS[name].korean if name in OUTPUTS else name


def may_hide(name: str) -> bool:
    return name not in OUTPUTS or OUTPUTS[name].may_hide


def ancestors(name: str) -> list[str]:
    """Its parent, then that one's parent."""
    parent = OUTPUTS[name].parent if name in OUTPUTS else None
    return [parent, *ancestors(parent)] if parent else []


def parents_among(outputs: Collection[str]) -> dict[str, str]:
    """Each output's nearest ancestor among `outputs`. A parent comes before its children."""
    found = {name: [each for each in ancestors(name) if each in outputs] for name in outputs}
    return {name: found[name][0] for name in sorted(found, key=lambda name: len(found[name])) if found[name]}


def with_implied(labels: Mapping[str, bool]) -> dict[str, bool]:
    """An output implies its ancestors, and its absence that of its descendants. A given label always stands."""
    present = {each: True for name, holds in labels.items() if holds for each in ancestors(name)}
    absent = {name: False for name in OUTPUTS if any(labels.get(each) is False for each in ancestors(name))}
    return absent | present | dict(labels)


def labels_from(label: str) -> dict[str, bool]:
    """The outputs that a label of the labelling guide, such as `99pg`, settles. Those in doubt are left out."""
    labels = {}
    for name, output in OUTPUTS.items():
        if isinstance(given := output.given_by, str):
            labels[name] = given in label[2:]
        elif (grade := int(label[given.place])) not in given.in_doubt:
            labels[name] = grade >= given.least
    # Targets are tagged only where the hate is plain.
    return {name: holds for name, holds in labels.items() if HATE in labels or name not in TARGETS}


def protocol_names(outputs: Collection[str]) -> dict[str, tuple[str, ...]]:
    """The names that a model with these outputs can answer, each with the outputs that must all hold for it."""
    needed: dict[str, list[str]] = {}
    for name, output in OUTPUTS.items():
        answering = output.parent if output.parent and output.parent_stands_in and name not in outputs else name
        for each in output.protocols:
            needed.setdefault(each, []).append(answering)
    return {name: tuple(found) for name, found in needed.items() if all(each in outputs for each in found)}
