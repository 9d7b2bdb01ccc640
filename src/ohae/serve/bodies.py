"""Reading and writing bodies. FastAPI's own way echoes the input in errors, and fails on a lone surrogate."""

import asyncio
import json
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from time import thread_time
from typing import Any, TypeVar

import pyjson5
from fastapi import Request, Response
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect

from ohae.serve.limits import ClientLeft, Limits, Refusal

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")

_SMALL_BYTES, _ITEMS_AT_ONCE = 2**16, 32
_to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), check_circular=False).encode


async def read_bytes(request: Request, most: int, seconds: float) -> bytes:
    declared = request.headers.get("content-length", "")
    size = int(declared) if declared.isdecimal() else 0
    body = bytearray()
    if size <= most:
        try:
            async with asyncio.timeout(seconds):
                async for chunk in request.stream():
                    if (size := len(body) + len(chunk)) > most:
                        break
                    if size <= _SMALL_BYTES:
                        body += chunk
                    else:
                        await _paced(request, partial(body.extend, chunk))
        except TimeoutError:
            raise Refusal(408, f"the body took more than {seconds:g} seconds to arrive") from None
        except ClientDisconnect:
            raise ClientLeft from None
    if size > most:
        raise Refusal(413, f"the body is over the limit of {most:,} bytes")
    return bytes(body)


async def read_json(request: Request, shape: type[M], limits: Limits, lenient: bool = False) -> M:
    """`lenient` takes JSON5 too, as Google's servers take keys without quotation marks."""
    body = await read_bytes(request, limits.body_bytes, limits.sending_seconds)
    if len(body) <= _SMALL_BYTES:
        return _parsed(body, shape, lenient)
    return await _paced(request, lambda: _parsed(body, shape, lenient))


async def _paced(request: Request, step: Callable[[], T]) -> T:
    """Steps that hold up the event loop go one at a time, and each leaves as much time to the short requests."""
    async with request.app.state.large_bodies:
        started = thread_time()
        try:
            return step()
        finally:
            await asyncio.sleep(thread_time() - started)


def _parsed(body: bytes, shape: type[M], lenient: bool) -> M:
    try:
        # Pydantic's parser refuses half an emoji, which is what JavaScript leaves when it cuts a comment short.
        fields = json.loads(body)
    except json.JSONDecodeError as error:
        if not lenient or (fields := _json5(error.doc)) is None:
            raise Refusal(400, f"the body is not JSON: {error}") from None
    except (ValueError, RecursionError):
        raise Refusal(400, "the body is not JSON in UTF-8, or is nested too deeply") from None
    if not isinstance(fields, dict):
        raise Refusal(400, "the body must be a JSON object")
    return validated(shape, fields)


def _json5(text: str) -> object:
    try:
        return pyjson5.decode(text)
    except (pyjson5.Json5Exception, ValueError):
        return None


def validated(shape: type[M], fields: Mapping[str, object]) -> M:
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        first = error.errors(include_input=False, include_url=False)[0]
        problem = "Input should be an object" if first["type"] == "model_type" else first["msg"]
        raise Refusal(400, f"{'.'.join(map(str, first['loc'])) or 'the body'}: {problem}") from None


def json_bytes(content: object) -> bytes:
    # A lone surrogate's backslash escape is valid JSON.
    return _to_json(content).encode("utf-8", "backslashreplace")


def json_response(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json_bytes(content), status, headers, "application/json")


async def list_response(
    request: Request, name: str, items: Iterator[object], others: Mapping[str, object], headers: Mapping[str, str]
) -> Response:
    """An object with a list and some other fields. Other requests go on while a long list is written."""
    parts: list[bytes] = []
    while some := list(islice(items, _ITEMS_AT_ONCE)):
        part = await _paced(request, partial(json_bytes, some)) if parts else json_bytes(some)
        parts.append(part[1:-1])
    body = b'{"%b":[%b],%b' % (name.encode(), b",".join(parts), json_bytes(others)[1:])
    return Response(body, 200, headers, "application/json")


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
