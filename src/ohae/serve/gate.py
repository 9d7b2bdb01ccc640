"""What every request passes through: the key, errors in its protocol's shape, and the counts."""

import hashlib
import hmac
import logging
import traceback
from time import perf_counter

from fastapi import Request, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ohae.serve import moderations, native, perspective
from ohae.serve.bodies import json_response
from ohae.serve.metrics import Metrics
from ohae.serve.refusal import Refusal, WrongKey

log = logging.getLogger(__name__)

_NEEDS_KEY = ("/v1/", "/v1alpha1/")
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 408: {"Connection": "close"}, 429: {"Retry-After": "1"}}


class Gate:
    """Plain ASGI, since Starlette's middleware class costs more than scoring a comment does."""

    def __init__(self, app: ASGIApp, metrics: Metrics, key: str | None) -> None:
        self._app = app
        self._metrics = metrics
        self._key = _digest(key) if key else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = perf_counter(), 0

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            if self._key and scope["path"].startswith(_NEEDS_KEY):
                _check_key(Request(scope), self._key)
            await self._app(scope, receive, noting_status)
        except Exception as error:
            response = error_response(scope["path"], error if isinstance(error, Refusal) else _logged(error))
            if not status:
                await response(scope, receive, noting_status)
        # A client's own path is no label: it may hold anything, and would add a series each time.
        route = getattr(scope.get("route"), "path", "none")
        self._metrics.requests.labels(route, status).inc()
        self._metrics.seconds.labels(route).observe(perf_counter() - started)


def error_response(path: str, refusal: Refusal) -> Response:
    if path.startswith(perspective.PREFIXES):
        status, body = perspective.error_of(refusal)
    elif path.startswith(moderations.PATH):
        status, body = moderations.error_of(refusal)
    else:
        status, body = native.error_of(refusal)
    return json_response(body, status, _HEADERS.get(status))


def _check_key(request: Request, expected: bytes) -> None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    bearer = token.strip() if scheme.lower() == "bearer" else None
    given = [key for key in (bearer, request.headers.get("x-goog-api-key"), request.query_params.get("key")) if key]
    if not any(hmac.compare_digest(_digest(key), expected) for key in given):
        raise WrongKey(missing=not given)


def _digest(key: str) -> bytes:
    """Digests have one length, so comparing them does not give the key's away."""
    return hashlib.sha256(key.encode("utf-8", "surrogatepass")).digest()


def _logged(error: Exception) -> Refusal:
    # An exception's message may quote the comment, so only its type and its place are logged.
    place = "".join(traceback.format_tb(error.__traceback__)).rstrip()
    log.error("a request failed with %s:\n%s", type(error).__name__, place)
    return Refusal(500, "the server could not score this request")
