"""How much the service takes on."""

from collections.abc import Sequence
from dataclasses import dataclass

from ohae.serve.refusal import Refusal, TextTooLong


@dataclass(frozen=True)
class Limits:
    texts: int = 1000
    """In one request."""
    queue: int = 2000
    """Texts that wait for one worker."""
    text_bytes: int = 20 * 2**10
    """In UTF-8. This is Perspective's limit, so what it took is taken."""
    body_bytes: int = 2 * 2**20
    file_bytes: int = 10 * 2**20
    file_rows: int = 50_000
    sending_seconds: float = 60
    """For a body to arrive. A stalled client would otherwise hold up a shutdown for ever."""

    def check(self, texts: Sequence[str]) -> None:
        if len(texts) > self.texts:
            raise Refusal(413, f"the request has {len(texts):,} texts, over the limit of {self.texts:,}")
        for text in texts:
            if (size := len(text.encode("utf-8", "surrogatepass"))) > self.text_bytes:
                raise TextTooLong(size, self.text_bytes)
