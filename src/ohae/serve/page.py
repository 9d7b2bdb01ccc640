"""The page at /. It is static, and learns about the model from /v1/about."""

from collections.abc import Awaitable, Callable
from importlib.resources import files

from fastapi import FastAPI, Request, Response

_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
    "/words.js": ("words.js", "text/javascript"),
}
_HEADERS = {
    # The browser itself refuses any request to another site.
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def add_routes(app: FastAPI) -> None:
    for path, (name, media_type) in _FILES.items():
        content = files("ohae.serve").joinpath("static", name).read_bytes()
        app.add_api_route(path, _sending(content, media_type), methods=["GET", "HEAD"], include_in_schema=False)


def _sending(content: bytes, media_type: str) -> Callable[[Request], Awaitable[Response]]:
    async def send(request: Request) -> Response:
        return Response(content, headers=_HEADERS, media_type=media_type)

    return send
