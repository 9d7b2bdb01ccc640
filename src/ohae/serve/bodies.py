"""Reading and writing bodies. FastAPI's own way echoes the input in errors, and fails on a lone surrogate."""

import asyncio
import json
from collections.abc import Mapping
from typing import Any, TypeVar

from fastapi import Request, Response
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect

from ohae.serve.limits import Limits
from ohae.serve.refusal import Refusal

M = TypeVar("M", bound=BaseModel)

# What nginx records for a client that hung up. Nobody receives it, but /metrics counts it.
_CLIENT_LEFT = 499
_to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), check_circular=False).encode


async def read_bytes(request: Request, most: int, seconds: float) -> bytes:
    declared = request.headers.get("content-length", "")
    size = int(declared) if declared.isdecimal() else 0
    body = bytearray()
    if size <= most:
        try:
            async with asyncio.timeout(seconds):
                async for chunk in request.stream():
                    body += chunk
                    if (size := len(body)) > most:
                        break
        except TimeoutError:
            raise Refusal(408, f"the body took more than {seconds:g} seconds to arrive") from None
        except ClientDisconnect:
            raise Refusal(_CLIENT_LEFT, "the connection was closed") from None
    if size > most:
        raise Refusal(413, f"the body is over the limit of {most:,} bytes")
    return bytes(body)


async def read_json(request: Request, shape: type[M], limits: Limits) -> M:
    body = await read_bytes(request, limits.body_bytes, limits.sending_seconds)
    try:
        # Pydantic's parser refuses half an emoji, which is what JavaScript leaves when it cuts a comment short.
        fields = json.loads(body)
    except json.JSONDecodeError as error:
        raise Refusal(400, f"the body is not JSON: {error}") from None
    except (ValueError, RecursionError):
        raise Refusal(400, "the body is not JSON in UTF-8, or is nested too deeply") from None
    if not isinstance(fields, dict):
        raise Refusal(400, "the body must be a JSON object")
    return validated(shape, fields)


def validated(shape: type[M], fields: Mapping[str, object]) -> M:
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        first = error.errors(include_input=False, include_url=False)[0]
        problem = "Input should be an object" if first["type"] == "model_type" else first["msg"]
        raise Refusal(400, f"{'.'.join(map(str, first['loc'])) or 'the body'}: {problem}") from None


def json_response(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    # A lone surrogate's backslash escape is valid JSON.
    return Response(_to_json(content).encode("utf-8", "backslashreplace"), status, headers, "application/json")


def described(shape: type[BaseModel]) -> dict[str, Any]:
    """A route's `openapi_extra`, for a body that `read_json` reads."""
    schema = shape.model_json_schema()
    parts = schema.pop("$defs", {})

    def inlined(node: Any) -> Any:
        if isinstance(node, list):
            return [inlined(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return inlined(parts[node["$ref"].rpartition("/")[2]])
        return {key: inlined(value) for key, value in node.items()}

    return {"requestBody": {"required": True, "content": {"application/json": {"schema": inlined(schema)}}}}
