"""Asking an OpenAI-compatible endpoint. A request holds one comment, so no comment can sway another's verdict."""

import os
from typing import Any
from urllib.parse import urlsplit

import openai

from ohae.errors import OhaeError
from ohae.moderate.labelling.question import Question
from ohae.text.normalise import printable

KEY = "OHAE_LLM_KEY"
RETRIES = 6
"""The client waits as long as Retry-After says, and otherwise ever longer."""

_ANSWERS = 3
_MOST_TOKENS = 4096  # A model may think before it answers.
# These may be the comment's fault, as when it is too long. Any other status would meet every comment.
_REFUSED, _FAILED = (400, 413, 422), 500


class Unanswered(Exception):
    """No usable answer for one comment. The message says why."""


class Endpoint:
    def __init__(self, url: str, llm: str, question: Question) -> None:
        try:
            parts = urlsplit(url)
            is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_usable = False
        if not is_usable or parts.username or parts.query or not url.isprintable():
            raise OhaeError(f"the endpoint must be an address such as http://localhost:8080/v1; a key goes in {KEY}")
        if not ((key := os.environ.get(KEY, "").strip() or "none").isascii() and key.isprintable()):
            raise OhaeError(f"{KEY} has a character that no key has")
        self.url, self.llm, self.question = url.rstrip("/").removesuffix("/chat/completions"), llm, question
        # A redirect, or a proxy that reads plain HTTP, would show the comments to a host that was not named.
        self.client = openai.AsyncOpenAI(
            base_url=self.url if parts.path.strip("/") else f"{self.url}/v1",
            api_key=key,
            max_retries=RETRIES,
            default_headers={"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit},  # type: ignore[dict-item]
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False, trust_env=parts.scheme == "https"),
        )
        self._options: dict[str, Any] = {
            "response_format": question.response_format,
            "temperature": 0,
            "max_tokens": _MOST_TOKENS,
        }

    async def verdict(self, comment: str) -> list[str]:
        """A wrong answer is sent back with what is wrong in it."""
        messages = self.question.messages(comment)
        for _ in range(_ANSWERS):
            answer = await self._answer(messages, self._options)
            try:
                return self.question.verdict(answer)
            except ValueError as error:
                problem = f"the answer {error}"
                messages.append({"role": "assistant", "content": answer[-200:] or "(nothing)"})
                messages.append({"role": "user", "content": f"But {problem}. Answer again for the same comment."})
        raise Unanswered(problem)

    async def _answer(self, messages: Any, options: dict[str, Any]) -> str:
        try:
            reply = await self.client.chat.completions.create(model=self.llm, messages=messages, **options)
            if reply.choices[0].finish_reason == "length":
                raise Unanswered("the answer was cut off")
            return str(reply.choices[0].message.content or "")
        except openai.APIStatusError as error:
            status, reason = error.status_code, printable(str(error.body or error.response.reason_phrase))[:200]
            if status in _REFUSED and options:
                # Not every endpoint takes a schema or a temperature.
                answer, self._options = await self._answer(messages, {}), {}
                return answer
            if status in (*_REFUSED, _FAILED):
                raise Unanswered(f"status {status}: {reason}") from None
            hint = f"; its key goes in {KEY}" if status in (401, 403) else ""
            raise OhaeError(f"{self.url} answered with status {status}: {reason}{hint}") from None
        except openai.APIConnectionError as error:
            raise OhaeError(f"cannot reach {self.url}: {str(error.__cause__ or '') or error}") from None
        except (AttributeError, LookupError, TypeError, ValueError):
            raise Unanswered("the reply is no chat completion") from None
