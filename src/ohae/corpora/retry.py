"""When to ask a web server again, for downloads and for the scraper."""

import math
import re

from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

TEMPORARY_STATUSES = (408, 429, 500, 502, 503, 504)


class TolerantRetry(Retry):
    """urllib3's `Retry`, but a `Retry-After` that breaks the standard does not end the retries."""

    def parse_retry_after(self, retry_after: str) -> float:
        """Seconds to wait. A fraction is rounded up. Anything else unreadable is 0, which leaves it to the backoff."""
        if re.fullmatch(r"\s*[0-9]{0,9}\.[0-9]+\s*", retry_after):
            retry_after = str(math.ceil(float(retry_after)))
        try:
            return super().parse_retry_after(retry_after)
        except (InvalidHeader, ValueError, OverflowError):
            return 0.0
