"""OpenAI's moderation endpoint."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal
from uuid import uuid4

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, Field, ValidationError, ValidatorFunctionWrapHandler, field_validator
from pydantic_core import PydanticCustomError

from ohae.moderate.prediction import Prediction
from ohae.outputs import HATE, TOXIC
from ohae.serve.bodies import described, json_response, read_json
from ohae.serve.refusal import Refusal
from ohae.serve.scorer import Scorer

OUTPUTS = {"hate": HATE, "harassment": TOXIC}
CATEGORIES = (
    *"harassment harassment/threatening hate hate/threatening illicit illicit/violent self-harm".split(),
    *"self-harm/instructions self-harm/intent sexual sexual/minors violence violence/graphic".split(),
)
PATH = "/v1/moderations"

_CODES = {401: "invalid_api_key", 413: "request_too_large", 429: "rate_limit_exceeded"}
_TYPES = {429: "rate_limit_error", 500: "server_error"}


class TextPart(BaseModel):
    type: Literal["text"]
    text: str


class ModerationRequest(BaseModel):
    input: str | Annotated[list[str], Field(fail_fast=True)] | Annotated[list[TextPart], Field(fail_fast=True)]
    model: str | None = Field(None, description="Ignored: the server has one model.")

    @field_validator("input", mode="wrap")
    @classmethod
    def _one_error_for_all_forms(cls, given: object, validate: ValidatorFunctionWrapHandler) -> Any:
        try:
            return validate(given)
        except ValidationError:
            message = "Input should be a string, a list of strings or a list of text parts. Images are not scored"
            raise PydanticCustomError("input", message) from None

    @property
    def texts(self) -> list[str]:
        """A list of parts is one post, and gets one result."""
        if isinstance(self.input, str):
            return [self.input]
        parts = [item.text for item in self.input if isinstance(item, TextPart)]
        return ["\n".join(parts)] if parts else [item for item in self.input if isinstance(item, str)]


def add_routes(app: FastAPI, scorer: Scorer, outputs: Mapping[str, str], model_name: str) -> None:
    """`outputs` has the model's output for each category that it can score."""

    @app.post(PATH, tags=["OpenAI"], openapi_extra=described(ModerationRequest))
    async def moderations(request: Request) -> Response:
        """Score texts on OpenAI's categories. One that is not scored is false and 0, and applies to no input type."""
        texts = (await read_json(request, ModerationRequest, scorer.limits)).texts
        if not texts:
            raise Refusal(400, "input: the list is empty")
        results = [_result(prediction, outputs) for prediction in await scorer.predict(texts)]
        return json_response({"id": f"modr-{uuid4().hex}", "model": model_name, "results": results})


def error_of(refusal: Refusal) -> tuple[int, object]:
    """The status and the body."""
    kind, code = _TYPES.get(refusal.status, "invalid_request_error"), _CODES.get(refusal.status)
    return refusal.status, {"error": {"message": refusal.message, "type": kind, "param": None, "code": code}}


def _result(prediction: Prediction, outputs: Mapping[str, str]) -> dict[str, object]:
    scores = {name: prediction.scores[output] for name, output in outputs.items() if output in prediction.scores}
    flags = {name: outputs.get(name) in prediction.flags for name in CATEGORIES}
    # Clients' types need a number for all 13. With no input type beside it, 0 is OpenAI's way to say "not scored".
    return {
        "flagged": any(flags.values()),
        "categories": flags,
        "category_scores": dict.fromkeys(CATEGORIES, 0.0) | scores,
        "category_applied_input_types": {name: ["text"] if name in scores else [] for name in CATEGORIES},
    }
