"""A one-word request's wait beside the heaviest requests that the limits allow, against its wait on an idle server."""

import asyncio
import json
from collections.abc import Sequence
from itertools import cycle, islice, repeat

from benchmarks.harness import Result
from benchmarks.project import comments
from benchmarks.serve import serving
from benchmarks.serve_load import HOST, Answers, open_loop, request
from ohae.errors import OhaeError
from ohae.serve.limits import Limits

_SECONDS = 8.0
_WORDS_A_SECOND = 50
_HEAVY_CLIENTS = 4
_WORD = request("/v1/predict", {"texts": ["안녕하세요"]})


def benchmark() -> Result:
    return measure([record.text for record in comments("train")])


def measure(texts: Sequence[str], *model: str, seconds: float = _SECONDS) -> Result:
    heavy = _heaviest(texts)
    with serving("ohae.cli.main", "serve", *model) as (port, _):
        idle = asyncio.run(_words_beside(port, [], seconds / 2))
        loads = {name: [each] * _HEAVY_CLIENTS for name, each in heavy.items()} | {"all": [*heavy.values()] * 2}
        beside = {name: asyncio.run(_words_beside(port, load, seconds)) for name, load in loads.items()}
    waits = {name: answers.milliseconds(99) or float("inf") for name, answers in beside.items()}
    worst, alone = max(waits.values()), idle.milliseconds(99) or float("nan")
    return {
        "ratio": alone / worst,
        "ours": worst,
        "peer": alone,
        "unit": "milliseconds at the 99th percentile",
        "peer_is": "no peer, but the same request on an idle server",
        "p99_ms": worst,
        "p99_ms_beside": waits,
        "errors": sum(answers.errors() for answers in [idle, *beside.values()]),
    }


def _heaviest(texts: Sequence[str]) -> dict[str, bytes]:
    """Each fills its limits. No text repeats in a request, since it would be scored once."""
    limits, endless = Limits(), cycle(texts)

    def text_of(size: int) -> str:
        """No longer than `size` bytes in JSON, and so no longer in UTF-8."""
        text = " ".join(islice(endless, size // 20))[:size]
        while (excess := len(json.dumps(text, ensure_ascii=False).encode()) - size) > 0:
            text = text[: -max(1, excess // 6)]
        return text

    def filling(count: int) -> list[str]:
        return [text_of(min(limits.text_bytes, (limits.body_bytes - 100) // count - 2)) for _ in range(count)]

    rows = "\n".join(" ".join(text.split()) for text in islice(endless, limits.file_rows)).encode()
    return {
        "long_texts_masked": request(
            "/v1/predict", {"texts": filling(limits.body_bytes // limits.text_bytes), "mask": True}
        ),
        "many_texts_masked": request("/v1/predict", {"texts": filling(limits.texts), "mask": True}),
        "many_comments": request("/v1/predict", {"texts": list(islice(endless, limits.texts))}),
        "one_huge_text": request("/v1/moderations", {"input": text_of(limits.body_bytes - 100)}),
        "file": request("/v1/triage?name=comments.txt", rows[: rows.rfind(b"\n", 0, limits.file_bytes)]),
    }


async def _words_beside(port: int, load: Sequence[bytes], seconds: float) -> Answers:
    """The heavy clients hang up at the end, which stops their work."""

    async def keep_sending(heavy: bytes) -> None:
        while True:
            reader, writer = await asyncio.open_connection(HOST, port)
            try:
                writer.write(heavy.replace(b"\r\n\r\n", b"\r\nConnection: close\r\n\r\n", 1))
                status = (await reader.read())[9:12]
            finally:
                writer.close()
            if status == b"429":
                await asyncio.sleep(1)  # As Retry-After asks.
            elif status != b"200":
                raise OhaeError(f"a heavy request got status {status.decode()}, so it was no load")

    async with asyncio.TaskGroup() as group:
        senders = [group.create_task(keep_sending(heavy)) for heavy in load]
        answers = await open_loop(port, repeat(_WORD), _WORDS_A_SECOND, seconds)
        for sender in senders:
            sender.cancel()
    return answers
