"""Which of the model's outputs answers for each of Perspective's attributes and OpenAI's categories."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from ohae.errors import OhaeError
from ohae.serve import moderations, perspective


@dataclass(frozen=True)
class OutputMapping:
    attributes: Mapping[str, str]
    categories: Mapping[str, str]

    @classmethod
    def of(cls, outputs: Collection[str], pairs: Sequence[str] = ()) -> Self:
        """The usual mapping, as far as the model has its outputs, and then the user's `NAME=OUTPUT` pairs."""
        usual = perspective.OUTPUTS | moderations.OUTPUTS
        chosen = {name: output for name, output in usual.items() if output in outputs}
        for pair in pairs:
            name, equals, output = pair.partition("=")
            if not equals or name not in (*perspective.ATTRIBUTES, *moderations.CATEGORIES):
                raise OhaeError(
                    f"--map {pair}: give an attribute of Perspective's or a category of OpenAI's and an output, "
                    "such as SEVERE_TOXICITY=hate or harassment=hate"
                )
            if output not in outputs:
                raise OhaeError(f"--map {pair}: the model has no output {output!r}; it has {', '.join(outputs)}")
            chosen[name] = output
        return cls(
            {name: chosen[name] for name in perspective.ATTRIBUTES if name in chosen},
            {name: chosen[name] for name in moderations.CATEGORIES if name in chosen},
        )

    def notices(self) -> list[str]:
        """What the server says when it starts."""
        unscored = [name for name in moderations.CATEGORIES if name not in self.categories]
        return [
            f"Perspective: {_listed(self.attributes)}. Any other attribute is an error unless --map names it.",
            f"OpenAI: {_listed(self.categories)}. Not scored, so always false and 0: {', '.join(unscored) or 'none'}.",
        ]


def _listed(mapping: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={output}" for name, output in mapping.items()) or "nothing is scored"
