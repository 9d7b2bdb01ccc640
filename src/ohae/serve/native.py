"""Our own routes."""

from dataclasses import asdict

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from ohae.moderate.prediction import Prediction
from ohae.outputs import TARGETS
from ohae.serve.bodies import described, json_response, read_json
from ohae.serve.refusal import Refusal
from ohae.serve.scorer import Scorer, Wanted


class PredictRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    texts: list[str] = Field(fail_fast=True)
    spans: bool = Field(False, description="Add the phrases behind each flag, in characters of the text as given.")
    mask: bool = Field(False, description="Add the text with those phrases hidden.")
    task: str | None = Field(None, description="The output that gives `score` and `label`, such as `toxic`.")
    threshold: float | None = Field(None, ge=0, le=1, description="Replaces that output's threshold.")


class PredictResponse(BaseModel):
    predictions: list[Prediction]


class Problem(BaseModel):
    message: str


class ErrorResponse(BaseModel):
    error: Problem


def add_routes(app: FastAPI, scorer: Scorer, model_name: str) -> None:
    thresholds = scorer.detector.thresholds

    @app.post(
        "/v1/predict",
        tags=["ohae"],
        response_model=PredictResponse,
        responses={status: {"model": ErrorResponse} for status in (400, 401, 413, 429)},
        openapi_extra=described(PredictRequest),
    )
    async def predict(request: Request) -> Response:
        """A prediction for each text, in order, as `ohae predict` prints it."""
        asked = await read_json(request, PredictRequest, scorer.limits)
        if asked.task is not None and asked.task not in thresholds:
            raise Refusal(400, f"task: the model has no such output; it has {', '.join(thresholds)}")
        predictions = await scorer.predict(asked.texts, Wanted(asked.task, asked.threshold, asked.spans, asked.mask))
        return json_response({"predictions": [prediction.as_dict() for prediction in predictions]})

    @app.get("/v1/about", tags=["ohae"])
    async def about() -> Response:
        """The model's name, each output's threshold, which outputs are targets of hate, and the server's limits."""
        targets = [output for output in TARGETS if output in thresholds]
        return json_response(
            {"model": model_name, "thresholds": thresholds, "targets": targets, "limits": asdict(scorer.limits)}
        )


def error_of(refusal: Refusal) -> tuple[int, object]:
    """The status and the body."""
    return refusal.status, {"error": {"message": refusal.message}}
