"""What every request passes through: its surface, the key, errors in its protocol's shape, and the counts."""

import asyncio
import hashlib
import hmac
import re
from time import perf_counter

from fastapi import Request, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ohae.serve import moderations, native, perspective
from ohae.serve.bodies import json_response
from ohae.serve.limits import Refusal, WrongKey, refusal_for
from ohae.serve.service import Service

PAGE = {"/": "index.html", "/page.css": "page.css", "/page.js": "page.js", "/words.js": "words.js"}
# Every other path needs the key, so that a new route is closed until it is listed here.
_OPEN = {*PAGE, "/healthz", "/metrics", "/openapi.json", perspective.DISCOVERY}
_QUEUED = {native.PREDICT, perspective.ANALYZE, moderations.PATH}
# Any client that takes an address can choose a surface with this.
_SURFACE = re.compile("/surfaces/([^/]+)(/.*)", re.DOTALL)
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 408: {"Connection": "close"}, 429: {"Retry-After": "1"}}


class Gate:
    """Plain ASGI, since Starlette's middleware class costs more than scoring a comment does."""

    def __init__(self, app: ASGIApp, service: Service, key: str | None) -> None:
        self._app = app
        self._service = service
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

        if chosen := _SURFACE.fullmatch(scope["path"]):
            scope["surface"], scope["path"] = chosen.groups()
        path = scope["path"]
        try:
            if self._key and path not in _OPEN:
                _check_key(Request(scope), self._key)
            if path in _QUEUED:
                # In a flood, reading and routing what will be refused would take the time of what could be answered.
                self._service.check_room()
            await self._app(scope, receive, noting_status)
        except (Exception, asyncio.CancelledError) as error:
            response = error_response(path, refusal_for(error))
            if not status:
                await response(scope, receive, noting_status)
        # A client's own path is no label: it may hold anything, and would add a series each time.
        route = path if path in _QUEUED else getattr(scope.get("route"), "path", "none")
        self._service.metrics.answered(route, status, perf_counter() - started)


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
