"""A user's own file as a source of records."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, model_validator

from ohae.settings import Name, Settings

LABELLED, CHALLENGE, AUGMENTATION, KEYWORDS, SENTIMENT = (
    "labelled",
    "challenge",
    "augmentation",
    "keywords",
    "sentiment",
)


def _as_labels(value: Any) -> Any:
    """YAML gives one label or a list of them, and reads `1` and `true` as a number and a boolean."""
    labels = value if isinstance(value, list | tuple) else [value]
    return [str(label).lower() if isinstance(label, bool) else label for label in labels]


Labels = Annotated[tuple[str, ...], BeforeValidator(_as_labels)]


class FileSource(Settings):
    path: Path
    use: Name
    """What the rows are for. Any name but the five above is a test domain."""
    format: Literal["csv", "tsv", "jsonl", "parquet", "xlsx", "txt", "aihub"] | None = None
    text: str = "text"
    label: str | None = None
    hate: Labels = ()
    not_hate: Labels = ()
    group: str | None = None
    tags: dict[Name, str] = {}
    encoding: str = "utf-8"
    sheet: str | None = None

    @property
    def is_test_domain(self) -> bool:
        return self.use not in (LABELLED, CHALLENGE, AUGMENTATION, KEYWORDS, SENTIMENT)

    @model_validator(mode="after")
    def _check_labels(self) -> Self:
        if len({self.label is not None, bool(self.hate), bool(self.not_hate)}) > 1:
            raise ValueError("label, hate and not_hate go together: name the column and the labels that mean each")
        if self.use in (LABELLED, CHALLENGE) and self.label is None and not {"bias", "hate"} <= self.tags.keys():
            raise ValueError(f"a {self.use} file needs label, hate and not_hate, or the tags bias and hate")
        return self
