"""What to scrape, and how politely."""

import codecs
from datetime import date
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, HttpUrl, StringConstraints, model_validator

from ohae.settings import Name, Settings


def _known_encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f"{name} is not an encoding; try utf-8 or cp949") from None


Encoding = Annotated[str, AfterValidator(_known_encoding)]
Host = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9.-]+(:\d+)?$", to_lower=True)]
Section = Annotated[str, StringConstraints(pattern=r"^\d+/[0-9a-z]+$")]
Selector = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class ScrapeSettings(Settings):
    user_agent: str = Field(default="ohae/0.2 (research on hate-speech classifiers)", pattern=r"^[!-~][ -~]*$")
    delay_seconds: float = Field(default=1.0, ge=0)
    timeout_seconds: float = Field(default=30.0, gt=0)
    retries: int = Field(default=5, ge=0)
    backoff_seconds: float = Field(default=2.0, ge=0)
    max_redirects: int = Field(default=5, ge=0)
    max_bytes: int = Field(default=10_000_000, gt=0)


class _LiveSite(Settings):
    use: Name
    """The test domain that the site feeds."""
    hosts: tuple[Host, ...] = ()
    """Where links and redirects may lead, besides the hosts of the site's own addresses."""
    encoding: Encoding | None = None
    """Overrides what the server and the page declare."""
    ignore_robots_txt: bool = False
    """Only for those who have the site's permission."""
    max_failed_pages: int = Field(default=0, ge=0)


class NaverSite(_LiveSite):
    kind: Literal["naver"]
    base_url: HttpUrl = HttpUrl("https://news.naver.com")
    hosts: tuple[Host, ...] = ("n.news.naver.com",)
    # The thesis's: society general, human rights and welfare, world general.
    sections: tuple[Section, ...] = Field(default=("102/257", "102/59b", "104/322"), min_length=1)
    first_day: date
    last_day: date
    paging: Literal["cursor", "numbered"] = "cursor"

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.last_day < self.first_day:
            raise ValueError("last_day is before first_day")
        return self


class PetitionSite(_LiveSite):
    kind: Literal["petitions"]
    base_url: HttpUrl = HttpUrl("https://webarchives.pa.go.kr/19th/www.president.go.kr/petitions")
    first_id: int = Field(ge=1)
    last_id: int

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.last_id < self.first_id:
            raise ValueError("last_id is less than first_id")
        return self


class UrlSite(_LiveSite):
    kind: Literal["urls"]
    urls: tuple[HttpUrl, ...] = Field(min_length=1)
    body: Selector
    strip: tuple[Selector, ...] = ()


Site = Annotated[NaverSite | PetitionSite | UrlSite, Field(discriminator="kind")]


class SavedPages(Settings):
    kind: Literal["naver", "petitions", "custom"]
    use: Name
    path: Path
    # A saved page's own declaration is often wrong: tools convert the bytes and leave the tag.
    encoding: Encoding = "utf-8"
    body: Selector | None = None
    strip: tuple[Selector, ...] = ()

    @model_validator(mode="after")
    def _selectors_match_kind(self) -> Self:
        if self.kind == "custom" and self.body is None:
            raise ValueError("kind custom needs body, a CSS selector")
        if self.kind != "custom" and (self.body or self.strip):
            raise ValueError("body and strip are for kind custom")
        return self
