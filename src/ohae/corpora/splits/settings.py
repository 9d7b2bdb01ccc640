"""Settings that many stages read. Importing them loads no tagger."""

from pydantic import Field

from ohae.settings import Settings


class DomainSettings(Settings):
    max_documents: int | None = Field(ge=1)
    """For each source. Raising it only adds documents."""
