"""The FastAPI application."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.routing import APIRoute
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException

from ohae.serve import moderations, native, perspective, upload
from ohae.serve.bodies import json_response
from ohae.serve.gate import PAGE, Gate, error_response
from ohae.serve.limits import Refusal
from ohae.serve.service import Service

_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_PAGE_HEADERS = {
    # The browser itself refuses any request to another site.
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class _DirectRoute(APIRoute):
    """Every route takes the request and gives a response, so FastAPI's search for parameters would only cost time."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        return self.endpoint


def create_app(service: Service, key: str | None = None, origins: Sequence[str] = ()) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        service.close()

    app = FastAPI(
        title="ohae",
        summary="Scores Korean comments for hate speech.",
        version="1",
        lifespan=lifespan,
        # These pages load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        # A redirect would lose the surface in the address.
        redirect_slashes=False,
        # A trace would record the key in Perspective's address, and an exception's message.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.large_bodies = asyncio.Lock()
    app.router.route_class = _DirectRoute
    app.add_middleware(Gate, service=service, key=key)
    if origins:
        # Outside the gate, since a browser asks without the key first, and must be able to read an error.
        app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"], allow_headers=["*"])
    for routes in (native, perspective, moderations, upload):
        routes.add_routes(app, service)
    for path, name in PAGE.items():
        _add_page_file(app, path, name)

    @app.get("/healthz", tags=["Running"])
    async def health(request: Request) -> Response:
        """Answers once the model is loaded, however long the queue is."""
        return json_response({"status": "ok"})

    @app.get("/metrics", tags=["Running"], response_class=Response)
    async def report_metrics(request: Request) -> Response:
        """Counts for Prometheus, over all workers."""
        return Response(service.metrics.report(), media_type=CONTENT_TYPE_LATEST)

    @app.exception_handler(HTTPException)
    async def no_such_route(request: Request, error: HTTPException) -> Response:
        response = error_response(request.scope["path"], Refusal(error.status_code, error.detail))
        response.headers.update(error.headers or {})
        return response

    return app


def _add_page_file(app: FastAPI, path: str, name: str) -> None:
    content = files("ohae.serve").joinpath("static", name).read_bytes()

    @app.api_route(path, methods=["GET", "HEAD"], include_in_schema=False)
    async def send(request: Request) -> Response:
        return Response(content, headers=_PAGE_HEADERS, media_type=_MEDIA_TYPES[name.partition(".")[2]])
