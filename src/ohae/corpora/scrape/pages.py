"""A page as it was downloaded, and as it was understood."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from ohae.errors import OhaeError


class PageError(OhaeError):
    """One page could not be fetched or understood. The rest of its site may be fine."""


class NoAnswerError(PageError):
    """Every attempt at a page ended in a time-out, a broken connection or a status that means "later"."""


@dataclass(frozen=True)
class RawPage:
    url: str
    status: int
    content_type: str = ""
    location: str | None = None
    """Where a redirect points."""
    body: bytes = b""
    provisional: bool = False
    """Whether a temporary redirect was on the way, so that the address may lead elsewhere another day."""

    @property
    def is_temporary_redirect(self) -> bool:
        return self.location is not None and self.status not in (301, 308)


@dataclass(frozen=True)
class Article:
    text: str
    tags: dict[str, str] = field(default_factory=dict)


class Skipped(StrEnum):
    """Why a page gave no document."""

    DELETED = "deleted"
    HIDDEN = "hidden"
    EMPTY = "empty"
    OFF_SITE = "off_site"
    FAILED = "failed"


Outcome = Article | Skipped
Parser = Callable[[str], Outcome]
"""From a page's HTML to its article. Raises `PageError` if the layout does not match."""
