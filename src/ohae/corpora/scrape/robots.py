"""What a robots.txt asks of one user agent."""

import re

from protego import Protego

# The first word, the word after "compatible;", and every name/version. Other words are comment, and name no bot.
_PRODUCT = re.compile(r"(?:^|(?<=compatible;)\s*)([\w.-]+(?:/[\w.]+)?)|(?<![^\s(;,])([\w-]+/v?\d[\w.]*)", re.I)


class RobotRules:
    """The rules for the products that a user agent names, such as `ohae` in `Mozilla/5.0 (compatible; ohae/0.1)`."""

    def __init__(self, robots_txt: str, user_agent: str) -> None:
        self._rules = Protego.parse(robots_txt)
        self._products = [first or later for first, later in _PRODUCT.findall(user_agent)]
        # Protego obeys only the longest name that matches, and "mozilla" is longer than most bots' names.
        self._own_names = " ".join(p for p in self._products if not p.lower().startswith("mozilla/")) or user_agent

    def allow(self, url: str) -> bool:
        """False if any of the products is banned by name, or if `*` is and none is let in by name."""
        if self._rules.can_fetch(url, "*"):
            return all(self._rules.can_fetch(url, product) for product in self._products)
        return self._rules.can_fetch(url, self._own_names)

    @property
    def crawl_delay(self) -> float:
        """The seconds to leave between requests."""
        return self._rules.crawl_delay(self._own_names) or 0.0
