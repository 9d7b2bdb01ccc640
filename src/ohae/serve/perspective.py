"""Google's Perspective API. The error messages are its own, since clients look for them."""

import logging
import re
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any, Literal
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from ohae.moderate.prediction import Prediction
from ohae.serve.bodies import described, json_response, read_json
from ohae.serve.limits import Refusal, TextTooLong, WrongKey
from ohae.serve.mapping import ATTRIBUTES, Answering, score_of
from ohae.serve.service import Service

log = logging.getLogger(__name__)

_VERSION = "v1alpha1"
ANALYZE, DISCOVERY = f"/{_VERSION}/comments:analyze", "/$discovery/rest"
PREFIXES = (f"/{_VERSION}/", "/$discovery/")

_PROBABILITY = "PROBABILITY"
_STATUSES = {
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    405: "UNIMPLEMENTED",
    408: "DEADLINE_EXCEEDED",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}
_HANGUL = re.compile("[가-힣\u1100-\u11ff\u3131-\u318e]")
# kss would do better, but it needs MeCab, which the slim package lacks.
_SENTENCE_END = re.compile(r"[.?!…。]\s+|\n\s*")


class _Message(BaseModel):
    """Protocol Buffers' JSON: either spelling of a name will do, and null is the same as leaving a field out."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, allow_inf_nan=False)


class TextEntry(_Message):
    text: str | None = None
    type: Literal["TEXT_TYPE_UNSPECIFIED", "PLAIN_TEXT", "HTML"] | None = None


class AttributeParameters(_Message):
    score_type: str | None = None
    score_threshold: float | None = None


class SuggestRequest(_Message):
    comment: TextEntry | None = None
    languages: list[str] | None = Field(None, fail_fast=True)
    client_token: str | None = None


class AnalyzeRequest(SuggestRequest):
    requested_attributes: dict[str, AttributeParameters | None] | None = None
    span_annotations: bool | None = None
    drop_unsupported_attributes: bool | None = None
    surface: str | None = Field(None, description="A section of the server's policy.")


class _Invalid(Refusal):
    def __init__(self, message: str, error_type: str = "INVALID_REQUEST", **details: object) -> None:
        super().__init__(400, message, errorType=error_type, **details)


def add_routes(app: FastAPI, service: Service) -> None:
    limits, logged = service.limits, set[str]()

    def note_refusal(attribute: str) -> None:
        """Several clients take an error for a score of 0, so nobody else would notice."""
        service.metrics.refused.labels(attribute).inc()
        if attribute not in logged:
            logged.add(attribute)
            remedy = f"Stop asking for it, or give --map {attribute}=OUTPUT" if attribute in ATTRIBUTES else "Mend it"
            log.warning(
                "Refused the attribute %s, so its client may publish comments unchecked. %s.", attribute, remedy
            )

    @app.post(ANALYZE, tags=["Perspective"], openapi_extra=described(AnalyzeRequest))
    async def analyze(request: Request) -> Response:
        """Score one comment on the requested attributes."""
        asked = await read_json(request, AnalyzeRequest, limits, lenient=True)
        text, wanted = _text_of(asked), service.loaded.wanted(request, asked.surface)
        limits.check([text])
        attributes = _attributes(asked, text, wanted.loaded.mapping.attributes, note_refusal)
        sentences = _sentences(text, limits.texts - 1) if asked.span_annotations else [text]
        whole, *parts = await service.predict(request, [text, *sentences] if len(sentences) > 1 else [text], wanted)
        if whole.score is None:
            raise _empty_comment()
        scores = {
            name: found
            for name, (outputs, least) in attributes.items()
            if (found := _attribute_scores(whole, parts or [whole], outputs, least))
        }
        reply = _reply(asked, text, attributeScores=scores, languages=asked.languages or ["ko"])
        return json_response(reply, headers=wanted.loaded.headers)

    @app.post(f"/{_VERSION}/comments:suggestscore", tags=["Perspective"], openapi_extra=described(SuggestRequest))
    async def suggest_score(request: Request) -> Response:
        """Acknowledge a moderator's feedback, as comment systems expect. Nothing is kept."""
        asked = await read_json(request, SuggestRequest, limits, lenient=True)
        return json_response(_reply(asked, _text_of(asked), requestedLanguages=asked.languages))

    @app.get(DISCOVERY, tags=["Perspective"])
    async def discovery(request: Request) -> Response:
        """The document from which Google's clients build their methods."""
        if request.query_params.get("version", _VERSION) != _VERSION:
            raise Refusal(404, f"Discovery document not found: the only version is {_VERSION}")
        prefix = f"surfaces/{quote(surface)}/" if (surface := request.scope.get("surface")) else ""
        return json_response(_discovery_document(f"{request.base_url}{prefix}"))


def error_of(refusal: Refusal) -> tuple[int, object]:
    """The status and the body."""
    status, message, details = refusal.status, refusal.message, refusal.details
    if isinstance(refusal, TextTooLong):
        message = f"Comment text was too many bytes. Value ({refusal.size}) exceeded limit ({refusal.limit})."
        details = {"errorType": "COMMENT_TOO_LONG"}
    elif isinstance(refusal, WrongKey) and refusal.missing:
        status, message = 403, "The request is missing a valid API key."
    elif isinstance(refusal, WrongKey):
        status, message = 400, "API key not valid. Please pass a valid API key."
    error: dict[str, object] = {"code": status, "message": message, "status": _STATUSES.get(status, "INVALID_ARGUMENT")}
    if details:
        error["details"] = [{"@type": f"type.googleapis.com/google.commentanalyzer.{_VERSION}.Error", **details}]
    return status, {"error": error}


def _empty_comment() -> Refusal:
    return _Invalid("Comment must be non-empty.", "COMMENT_EMPTY")


def _text_of(asked: SuggestRequest) -> str:
    if not (asked.comment and asked.comment.text):
        raise _empty_comment()
    if asked.comment.type == "HTML":
        raise _Invalid("Currently, only 'PLAIN_TEXT' comments are supported")
    return asked.comment.text


def _attributes(
    asked: AnalyzeRequest, text: str, answering: Answering, note_refusal: Callable[[str], None]
) -> dict[str, tuple[Sequence[str], float]]:
    """Each attribute's outputs, and the lowest score to return."""
    if not asked.requested_attributes:
        raise _Invalid("Missing requested_attributes", "NO_REQUESTED_ATTRIBUTES")
    attributes: dict[str, tuple[Sequence[str], float]] = {}
    unsupported = []
    for name, given in asked.requested_attributes.items():
        plain_name, parameters = name.removesuffix("_EXPERIMENTAL"), given or AttributeParameters()
        if plain_name not in ATTRIBUTES and plain_name not in answering:
            note_refusal("(unknown)")  # The name is the client's own text.
            raise _Invalid(f"Unknown requested attribute: {name}")
        if parameters.score_type not in (None, "SCORE_TYPE_UNSPECIFIED", _PROBABILITY):
            raise _Invalid(f"Requested score type {parameters.score_type} is not supported by attribute {name}")
        if plain_name in answering:
            attributes[name] = answering[plain_name], parameters.score_threshold or 0.0
        elif not asked.drop_unsupported_attributes:
            note_refusal(plain_name)
            unsupported.append(name)
    if unsupported:
        raise _Invalid(
            f"Attribute {unsupported[0]} does not support request languages: {', '.join(asked.languages or ['ko'])}",
            "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
            languageNotSupportedByAttributeError={"detectedLanguages": _detected(text), "attribute": unsupported[0]},
        )
    return attributes


def _sentences(text: str, most: int) -> list[str]:
    """Pieces that join up to the text. Past `most`, the last one takes the rest."""
    ends = [found.end() for found in _SENTENCE_END.finditer(text) if found.end() < len(text)]
    return [text[start:end] for start, end in pairwise([0, *ends[: max(most - 1, 0)], len(text)])]


def _attribute_scores(
    whole: Prediction, parts: Sequence[Prediction], outputs: Sequence[str], least: float
) -> dict[str, object]:
    def score(prediction: Prediction) -> dict[str, object] | None:
        value = score_of(prediction, outputs)
        return None if prediction.score is None or value < least else {"value": value, "type": _PROBABILITY}

    # Perspective counts UTF-16 units, in which an emoji is two.
    cuts = accumulate((len(part.text.encode("utf-16-le", "surrogatepass")) // 2 for part in parts), initial=0)
    spans = [
        {"begin": begin, "end": end, "score": found}
        for part, (begin, end) in zip(parts, pairwise(cuts), strict=True)
        if (found := score(part))
    ]
    return _without_empty(spanScores=spans, summaryScore=score(whole))


def _detected(text: str) -> list[str]:
    return ["ko" if _HANGUL.search(text) else "und"]


def _reply(asked: SuggestRequest, text: str, **fields: object) -> dict[str, object]:
    return _without_empty(**fields, detectedLanguages=_detected(text), clientToken=asked.client_token)


def _without_empty(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}


def _discovery_document(root: str) -> dict[str, Any]:
    """It names no OAuth scope, or a client without a key would go looking for Google credentials."""
    messages = {"analyze": "AnalyzeComment", "suggestscore": "SuggestCommentScore"}
    methods = {
        method: {
            "id": f"commentanalyzer.comments.{method}",
            "path": f"{_VERSION}/comments:{method}",
            "httpMethod": "POST",
            "parameters": {},
            "request": {"$ref": f"{message}Request"},
            "response": {"$ref": f"{message}Response"},
        }
        for method, message in messages.items()
    }
    schemas = [f"{message}{side}" for message in messages.values() for side in ("Request", "Response")]
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": f"commentanalyzer:{_VERSION}",
        "name": "commentanalyzer",
        "version": _VERSION,
        "protocol": "rest",
        "rootUrl": root,
        "baseUrl": root,
        "servicePath": "",
        "parameters": {name: {"type": "string", "location": "query"} for name in ("key", "alt", "quotaUser")},
        "schemas": {name: {"id": name, "type": "object", "additionalProperties": {"type": "any"}} for name in schemas},
        "resources": {"comments": {"methods": methods}},
    }
