"""Settings of the linear hashed model. Importing them loads no heavy library."""

from pydantic import Field, PositiveFloat

from ohae.models.hashed.features import FEWEST_ROWS
from ohae.settings import Name, Settings


class LinearSettings(Settings):
    rows: int = Field(default=2**21, ge=FEWEST_ROWS, le=2**24)
    """Of the table that n-grams are hashed into. The file takes a byte for each row and output."""
    inverse_penalty: PositiveFloat = 1.5
    bayes_share: float = Field(default=0.75, ge=0, le=1)
    """How far an n-gram's scale follows its naive Bayes log-ratio (Wang and Manning, 2012)."""
    offsets: tuple[Name, ...] = ()
    """Corpora that draw their own line. Each gets an intercept while fitting, so that its style need not learn one."""
