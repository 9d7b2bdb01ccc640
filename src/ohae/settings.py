"""The base of every package's typed settings."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, StringConstraints

# Names become file names, stage names and shell words.
Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]
Seed = NonNegativeInt
Seeds = Annotated[list[Seed], Field(min_length=1)]


class Settings(BaseModel):
    """Validated on construction, immutable, and intolerant of unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
