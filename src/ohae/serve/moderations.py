"""OpenAI's moderation endpoint."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import Annotated, Any, Literal
from uuid import uuid4

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, Field, ValidationError, ValidatorFunctionWrapHandler, field_validator
from pydantic_core import PydanticCustomError

from ohae.models.levels import KEEP
from ohae.moderate.prediction import Prediction
from ohae.serve.bodies import described, list_response, read_json
from ohae.serve.limits import Refusal
from ohae.serve.mapping import CATEGORIES, Answering, score_of
from ohae.serve.service import Service

PATH = "/v1/moderations"

_CODES = {401: "invalid_api_key", 413: "request_too_large", 429: "rate_limit_exceeded"}
_TYPES = {429: "rate_limit_error", 500: "server_error", 503: "server_error"}
# A phrase that one piece of a long text cuts is whole in the next.
_OVERLAP_SHARE = 1 / 32


class TextPart(BaseModel):
    type: Literal["text"]
    text: str


class ModerationRequest(BaseModel):
    input: str | Annotated[list[str], Field(fail_fast=True)] | Annotated[list[TextPart], Field(fail_fast=True)]
    model: str | None = Field(None, description="Ignored: the server has one model.")
    surface: str | None = Field(None, description="A section of the server's policy.")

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


def add_routes(app: FastAPI, service: Service) -> None:
    limits = service.limits

    @app.post(PATH, tags=["OpenAI"], openapi_extra=described(ModerationRequest))
    async def moderations(request: Request) -> Response:
        """Score texts on OpenAI's categories. One that is not scored is false and 0, and applies to no input type."""
        asked = await read_json(request, ModerationRequest, limits)
        if not (texts := asked.texts):
            raise Refusal(400, "input: the list is empty")
        limits.check_count(texts)
        wanted, pieces = service.loaded.wanted(request, asked.surface), [_pieces(t, limits.text_bytes) for t in texts]
        loaded, found = wanted.loaded, iter(await service.predict(request, [*chain(*pieces)], wanted))
        results = (_result([*islice(found, len(each))], loaded.mapping.categories) for each in pieces)
        others = {"id": f"modr-{uuid4().hex}", "model": loaded.name, "model_version": loaded.version}
        return await list_response(request, "results", results, others, loaded.headers)


def error_of(refusal: Refusal) -> tuple[int, object]:
    """The status and the body."""
    kind, code = _TYPES.get(refusal.status, "invalid_request_error"), _CODES.get(refusal.status)
    return refusal.status, {"error": {"message": refusal.message, "type": kind, "param": None, "code": code}}


def is_flagged(prediction: Prediction) -> bool:
    """Clients block on this alone, so it covers the flags that have no category, and spares what a policy keeps."""
    return bool(prediction.flags) and prediction.action != KEEP


def _pieces(text: str, most_bytes: int) -> list[str]:
    """The model is given no more at once than on the other routes, or one text could keep it for seconds."""
    if len(text.encode("utf-8", "surrogatepass")) <= most_bytes:
        return [text]
    length = most_bytes // 4  # In characters, of any width.
    overlap = int(length * _OVERLAP_SHARE)
    return [text[start : start + length] for start in range(0, len(text) - overlap, length - overlap)]


def _result(pieces: Sequence[Prediction], answering: Answering) -> dict[str, object]:
    """A text is as bad as its worst piece."""
    scored = [piece for piece in pieces if piece.score is not None]
    # Clients' types need a number for all 13. With no input type beside it, 0 is OpenAI's way to say "not scored".
    flags, scores = dict.fromkeys([*CATEGORIES, *answering], False), dict.fromkeys([*CATEGORIES, *answering], 0.0)
    for piece in scored:
        holds = set(piece.flags).issuperset
        for name, outputs in answering.items():
            flags[name] |= holds(outputs)
            scores[name] = max(scores[name], score_of(piece, outputs))
    return {
        "flagged": any(map(is_flagged, scored)),
        "categories": flags,
        "category_scores": scores,
        "category_applied_input_types": {name: ["text"] if scored and name in answering else [] for name in flags},
    }
