"""Our own routes."""

from dataclasses import asdict

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from ohae.api.model import Model
from ohae.errors import OhaeError
from ohae.moderate.appeal import check_appealable
from ohae.moderate.prediction import Prediction
from ohae.outputs import TARGETS, korean_name, may_hide
from ohae.serve.bodies import described, json_response, list_response, read_json
from ohae.serve.limits import Refusal
from ohae.serve.service import Service
from ohae.text.phrases import BLOCKED

PREDICT = "/v1/predict"


class PredictRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    texts: list[str] = Field(fail_fast=True)
    spans: bool = Field(False, description="Add the phrases behind each flag, in characters of the text as given.")
    mask: bool = Field(False, description="Add the text with those phrases hidden.")
    task: str | None = Field(None, description="The output that gives `score` and `label`, such as `toxic`.")
    threshold: float | None = Field(None, ge=0, le=1, description="Replaces that output's threshold.")
    surface: str | None = Field(None, description="A section of the server's policy.")


class PredictResponse(BaseModel):
    predictions: list[Prediction]
    model_version: str


class AppealRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    text: str
    surface: str | None = Field(None, description="A section of the server's policy.")


class Problem(BaseModel):
    message: str


class ErrorResponse(BaseModel):
    error: Problem


def add_routes(app: FastAPI, service: Service) -> None:
    limits = service.limits

    @app.post(
        PREDICT,
        tags=["ohae"],
        response_model=PredictResponse,
        responses={status: {"model": ErrorResponse} for status in (400, 401, 413, 429)},
        openapi_extra=described(PredictRequest),
    )
    async def predict(request: Request) -> Response:
        """A prediction for each text, in order, as `ohae predict` prints it."""
        asked = await read_json(request, PredictRequest, limits)
        limits.check(asked.texts)
        loaded = service.loaded
        if asked.task is not None and asked.task not in loaded.outputs:
            raise Refusal(400, f"task: the model has no such output; it has {', '.join(loaded.outputs)}")
        wanted = loaded.wanted(request, asked.surface)._replace(
            task=asked.task, threshold=asked.threshold, spans=asked.spans, mask=asked.mask
        )
        predictions = map(Prediction.as_dict, await service.predict(request, asked.texts, wanted))
        others = {"model_version": loaded.version}
        return await list_response(request, "predictions", predictions, others, loaded.headers)

    @app.post("/v1/appeal", tags=["ohae"], openapi_extra=described(AppealRequest))
    async def appeal(request: Request) -> Response:
        """A `note` in Korean that tells a text's writer what was decided, and why."""
        asked = await read_json(request, AppealRequest, limits)
        limits.check([asked.text])
        try:
            check_appealable(asked.text)
        except OhaeError as error:
            raise Refusal(400, f"text: {error}") from None
        wanted = service.loaded.wanted(request, asked.surface)
        note = await service.in_turns(request, lambda work: Model(wanted.detector(work)).appeal(asked.text))
        return json_response({"note": note, "model_version": wanted.loaded.version}, headers=wanted.loaded.headers)

    @app.get("/v1/about", tags=["ohae"])
    async def about(request: Request) -> Response:
        """The model, its outputs and their thresholds, the policy's surfaces, and the server's limits."""
        wanted = service.loaded.wanted(request)
        loaded, detector = wanted.loaded, wanted.detector()
        titles = detector.surface.titles if detector.surface else {}
        hiding = {name: each.hide_threshold for name, each in detector.settings.items() if may_hide(name)}
        return json_response(
            {
                "model": loaded.name,
                "model_version": loaded.version,
                "thresholds": detector.thresholds,
                "hide_thresholds": {name: level for name, level in hiding.items() if level is not None and level <= 1},
                "targets": [name for name in TARGETS if name in detector.outputs],
                "korean_names": {name: korean_name(name) for name in detector.outputs}
                | {BLOCKED: "차단 목록", **titles},
                "surfaces": loaded.surfaces,
                "usual_surface": loaded.usual_surface,
                "limits": asdict(limits),
            }
        )


def error_of(refusal: Refusal) -> tuple[int, object]:
    """The status and the body."""
    return refusal.status, {"error": {"message": refusal.message, **refusal.details}}
