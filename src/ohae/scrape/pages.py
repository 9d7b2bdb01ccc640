"""A page as it was downloaded, and as it was understood."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from ohae.errors import OhaeError


class PageError(OhaeError):
    """One page could not be fetched or understood. The rest of its site may be fine."""


@dataclass(frozen=True)
class RawPage:
    url: str
    status: int
    content_type: str = ""
    location: str | None = None
    """Where a redirect points."""
    body: bytes = b""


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
