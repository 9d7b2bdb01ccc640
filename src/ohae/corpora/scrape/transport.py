"""One request at a time: paced, retried, and bounded in time and size."""

import logging
import math
import time
from urllib.parse import urljoin

import requests
from urllib3.exceptions import HTTPError, MaxRetryError

from ohae.corpora.retry import TEMPORARY_STATUSES, TolerantRetry
from ohae.corpora.scrape.pages import NoAnswerError, PageError, RawPage
from ohae.corpora.scrape.settings import ScrapeSettings

log = logging.getLogger(__name__)

_CHUNK_BYTES = 65_536


class _SingleHopSession(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Hide redirects: even when told not to follow one, requests reads its body with no limit."""


class Transport:
    def __init__(self, settings: ScrapeSettings) -> None:
        self._settings = settings
        self._last_request = self._not_before = -math.inf
        self._retry = TolerantRetry(
            total=settings.retries,
            backoff_factor=settings.backoff_seconds,
            backoff_max=math.inf,
            status_forcelist=TEMPORARY_STATUSES,
        )
        self._session = _SingleHopSession()
        self._session.headers["User-Agent"] = settings.user_agent

    def close(self) -> None:
        self._session.close()

    def get(self, url: str, crawl_delay: float = 0.0) -> RawPage:
        # Mounted on the session, Retry would miss a body that stalls or breaks off, and would skip the pacing.
        retry = self._retry
        while True:
            self._pace(max(self._settings.delay_seconds, crawl_delay))
            refusal = None
            try:
                with self._session.get(url, stream=True, timeout=self._settings.timeout_seconds) as response:
                    if not retry.is_retry("GET", response.status_code, "Retry-After" in response.headers):
                        return self._read(url, response)
                    refusal, problem = response.raw, f"HTTP {response.status_code}"
            except ValueError as error:
                raise PageError(f"{url}: a malformed address or redirect ({error})") from error
            except (OSError, HTTPError) as error:
                problem = f"no whole answer ({type(error).__name__})"
            try:
                retry = retry.increment("GET", url, response=refusal)
            except MaxRetryError:
                # The site asked for a pause, and not only before this page.
                pause = (retry.get_retry_after(refusal) if refusal else None) or 0.0
                self._not_before = time.monotonic() + pause
                asked = f"; the site asks for a pause of {pause:.0f} s" if pause else ""
                raise NoAnswerError(f"{url}: {problem}, and retrying did not help{asked}") from None
            log.warning("%s: %s; waiting to try again", url, problem)
            retry.sleep(refusal)

    def _pace(self, delay: float) -> None:
        time.sleep(max(0.0, max(self._last_request + delay, self._not_before) - time.monotonic()))
        self._last_request = time.monotonic()

    def _read(self, url: str, response: requests.Response) -> RawPage:
        # The socket's time-out restarts with every byte, so a trickle needs a deadline of its own.
        deadline = time.monotonic() + self._settings.timeout_seconds
        body = bytearray()
        while chunk := response.raw.read1(_CHUNK_BYTES, decode_content=True):
            body += chunk
            if len(body) > self._settings.max_bytes:
                raise PageError(f"{url}: larger than scrape.max_bytes ({self._settings.max_bytes})")
            if time.monotonic() > deadline:
                raise TimeoutError
        target = requests.Session.get_redirect_target(self._session, response)
        location = urljoin(url, target) if target else None
        return RawPage(url, response.status_code, response.headers.get("Content-Type", ""), location, bytes(body))
