"""Which of the model's outputs answer for each of Perspective's attributes and OpenAI's categories."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from ohae.errors import OhaeError
from ohae.moderate.prediction import Prediction
from ohae.outputs import OUTPUTS, protocol_names

ATTRIBUTES = (
    *"TOXICITY SEVERE_TOXICITY IDENTITY_ATTACK INSULT PROFANITY THREAT SEXUALLY_EXPLICIT FLIRTATION".split(),
    *"ATTACK_ON_AUTHOR ATTACK_ON_COMMENTER INCOHERENT INFLAMMATORY LIKELY_TO_REJECT OBSCENE SPAM UNSUBSTANTIAL".split(),
    *"AFFINITY COMPASSION CURIOSITY NUANCE PERSONAL_STORY REASONING RESPECT".split(),
)
CATEGORIES = (
    *"harassment harassment/threatening hate hate/threatening illicit illicit/violent self-harm".split(),
    *"self-harm/instructions self-harm/intent sexual sexual/minors violence violence/graphic".split(),
)

Answering = Mapping[str, tuple[str, ...]]
"""For each name in a protocol, the outputs that must all hold for it."""


@dataclass(frozen=True)
class OutputMapping:
    attributes: Answering
    categories: Answering

    @classmethod
    def of(cls, outputs: Collection[str], pairs: Sequence[str] = ()) -> Self:
        """The table of outputs' names, then the site's own outputs under theirs, and then the user's `NAME=OUTPUT`."""
        usual, own = protocol_names(outputs), [output for output in outputs if output not in OUTPUTS]
        attributes = {name: usual[name] for name in ATTRIBUTES if name in usual}
        categories = {name: usual[name] for name in CATEGORIES if name in usual}
        for output in own:
            attributes.setdefault(output.upper(), (output,))
            categories.setdefault(output, (output,))
        for pair in pairs:
            name, equals, output = pair.partition("=")
            if not equals or name not in (*ATTRIBUTES, *CATEGORIES):
                raise OhaeError(
                    f"--map {pair}: give an attribute of Perspective's or a category of OpenAI's and an output, "
                    "such as SEVERE_TOXICITY=hate or harassment=hate"
                )
            if output not in outputs:
                raise OhaeError(f"--map {pair}: the model has no output {output!r}; it has {', '.join(outputs)}")
            (attributes if name in ATTRIBUTES else categories)[name] = (output,)
        return cls(attributes, categories)

    def notices(self) -> list[str]:
        """What the server says when it starts."""
        unscored = [name for name in CATEGORIES if name not in self.categories]
        return [
            f"Perspective: {_listed(self.attributes)}. Any other attribute is an error unless --map names it.",
            f"OpenAI: {_listed(self.categories)}. Not scored, so always false and 0: {', '.join(unscored) or 'none'}.",
        ]


def score_of(prediction: Prediction, outputs: Sequence[str]) -> float:
    """That of the least likely output. A list's flag has no score, so it counts as 1 or 0."""
    return min(prediction.scores.get(output, float(output in prediction.flags)) for output in outputs)


def _listed(answering: Answering) -> str:
    return ", ".join(f"{name}={'+'.join(outputs)}" for name, outputs in answering.items()) or "nothing is scored"
