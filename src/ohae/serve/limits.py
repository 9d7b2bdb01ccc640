"""How much the service takes on, and its refusal of the rest."""

import logging
import traceback
from collections.abc import Sequence
from dataclasses import dataclass

log = logging.getLogger(__name__)


class Refusal(Exception):
    """A request that is turned down, before its protocol gives the answer a shape.

    `message` and `details` go to the client, and never to the log.
    """

    def __init__(self, status: int, message: str, **details: object) -> None:
        super().__init__(message)
        self.status = status
        self.message = message
        self.details = details


class WrongKey(Refusal):
    def __init__(self, missing: bool) -> None:
        super().__init__(401, "this server needs an API key" if missing else "the API key is wrong")
        self.missing = missing


class TextTooLong(Refusal):
    def __init__(self, size: int, limit: int) -> None:
        super().__init__(413, f"a text has {size:,} bytes, over the limit of {limit:,}")
        self.size = size
        self.limit = limit


class ClientLeft(Refusal):
    """Nobody receives it, but /metrics counts it under the status that nginx uses."""

    def __init__(self) -> None:
        super().__init__(499, "the connection was closed")


def refusal_for(error: BaseException) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if not isinstance(error, Exception):  # Cancelled, at the deadline for stopping.
        return Refusal(503, "the server is stopping")
    # An exception's message may quote the comment, so only its type and its place are logged.
    place = "".join(traceback.format_tb(error.__traceback__)).rstrip()
    log.error("a request failed with %s:\n%s", type(error).__name__, place)
    return Refusal(500, "the server could not score this request")


@dataclass(frozen=True)
class Limits:
    texts: int = 1000
    """In one request."""
    queue: int = 2000
    """Texts that wait for one worker. Short requests and long ones each have this many."""
    text_bytes: int = 20 * 2**10
    """In UTF-8. This is Perspective's limit, so what it took is taken."""
    body_bytes: int = 2 * 2**20
    file_bytes: int = 10 * 2**20
    file_rows: int = 50_000
    sending_seconds: float = 60
    """For a body to arrive."""
    stopping_seconds: int = 20
    """For the requests that have been accepted, once the server is told to stop."""

    def check_count(self, texts: Sequence[str]) -> None:
        if len(texts) > self.texts:
            raise Refusal(413, f"the request has {len(texts):,} texts, over the limit of {self.texts:,}")

    def check(self, texts: Sequence[str]) -> None:
        self.check_count(texts)
        for text in texts:
            if (size := len(text.encode("utf-8", "surrogatepass"))) > self.text_bytes:
                raise TextTooLong(size, self.text_bytes)
