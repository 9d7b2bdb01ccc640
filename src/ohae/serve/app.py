"""The FastAPI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException

from ohae.models.detector import Detector
from ohae.serve import moderations, native, page, perspective, upload
from ohae.serve.bodies import json_response
from ohae.serve.gate import Gate, error_response
from ohae.serve.limits import Limits
from ohae.serve.mapping import OutputMapping
from ohae.serve.metrics import Metrics
from ohae.serve.refusal import Refusal
from ohae.serve.scorer import Scorer


def create_app(detector: Detector, mapping: OutputMapping, limits: Limits, key: str | None = None) -> FastAPI:
    metrics = Metrics()
    scorer = Scorer(detector, limits, metrics)
    # Clients are not told where on the server the model lies.
    name = Path(detector.name).absolute().name

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        scorer.close()

    app = FastAPI(
        title="ohae",
        summary="Scores Korean comments for hate speech.",
        version="1",
        lifespan=lifespan,
        # These pages load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        # A trace would record the key in Perspective's address, and an exception's message.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.add_middleware(Gate, metrics=metrics, key=key)
    native.add_routes(app, scorer, name)
    perspective.add_routes(app, scorer, mapping.attributes)
    moderations.add_routes(app, scorer, mapping.categories, name)
    upload.add_routes(app, scorer)
    page.add_routes(app)

    @app.get("/healthz", tags=["Running"])
    async def health() -> Response:
        """Answers once the model is loaded, however long the queue is."""
        return json_response({"status": "ok"})

    @app.get("/metrics", tags=["Running"], response_class=Response)
    async def report_metrics() -> Response:
        """Counts for Prometheus, over all workers."""
        return Response(metrics.report(), media_type=CONTENT_TYPE_LATEST)

    @app.exception_handler(HTTPException)
    async def no_such_route(request: Request, error: HTTPException) -> Response:
        response = error_response(request.scope["path"], Refusal(error.status_code, error.detail))
        response.headers.update(error.headers or {})
        return response

    return app
