"""HTTP load from raw keep-alive sockets. It shares the server's cores, and an HTTP library would cost more than it."""

import asyncio
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from time import perf_counter

import numpy as np

HOST = "127.0.0.1"
BROKEN = 0
"""The status of a request that got no answer."""

_LENGTH = re.compile(rb"(?i)content-length: *(\d+)")
_Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


@dataclass
class Answers:
    seconds: float = 0
    waits: defaultdict[int, list[float]] = field(default_factory=lambda: defaultdict(list))
    """In seconds, by status."""

    @property
    def counts(self) -> Counter[int]:
        return Counter({status: len(waits) for status, waits in self.waits.items()})

    @property
    def rate(self) -> float:
        return self.counts[200] / self.seconds

    def errors(self, *expected: int) -> int:
        return sum(count for status, count in self.counts.items() if status not in (200, *expected))

    def milliseconds(self, percentile: int, status: int = 200) -> float | None:
        return float(np.percentile(waits, percentile)) * 1000 if (waits := self.waits.get(status)) else None


def request(path: str, body: bytes | dict[str, object]) -> bytes:
    content = body if isinstance(body, bytes) else json.dumps(body, ensure_ascii=False).encode()
    head = f"POST {path} HTTP/1.1\r\nHost: {HOST}\r\nContent-Type: application/json\r\nContent-Length: {len(content)}"
    return f"{head}\r\n\r\n".encode() + content


def requests_for(path: str, texts: Sequence[str], each: int = 1) -> Iterator[bytes]:
    """Endless requests of `each` texts, encoded beforehand."""
    groups = (texts[start : start + each] for start in range(0, len(texts) - each + 1, each))
    return cycle([request(path, {"texts": group}) for group in groups])


class _Clients:
    """Each request takes an idle connection, or opens one."""

    def __init__(self, port: int) -> None:
        self.answers = Answers()
        self._port = port
        self._idle: list[_Connection] = []
        self._started = perf_counter()

    async def ask(self, sent: bytes) -> None:
        started = perf_counter()
        try:
            reader, writer = self._idle.pop() if self._idle else await asyncio.open_connection(HOST, self._port)
            writer.write(sent)
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(_LENGTH.findall(head)[0]))
            status = int(head[9:12])
            self._idle.insert(0, (reader, writer))  # Taken in turn, so that the server closes none for being idle.
        except (OSError, asyncio.IncompleteReadError):
            status = BROKEN
        self.answers.waits[status].append(perf_counter() - started)

    def finish(self) -> Answers:
        self.answers.seconds = perf_counter() - self._started
        for _, writer in self._idle:
            writer.close()
        return self.answers


def for_seconds(requests: Iterator[bytes], seconds: float) -> Iterator[bytes]:
    end = perf_counter() + seconds
    while perf_counter() < end:
        yield next(requests)


async def closed_loop(port: int, requests: Iterator[bytes], clients: int) -> Answers:
    """Each client sends its next request when its last is answered, until there are none left."""
    pool = _Clients(port)

    async def client() -> None:
        for each in requests:
            await pool.ask(each)

    await asyncio.gather(*(client() for _ in range(clients)))
    return pool.finish()


async def open_loop(port: int, requests: Iterator[bytes], rate: float, seconds: float) -> Answers:
    """Requests go out at `rate` a second, whether or not the earlier ones are answered."""
    pool, started = _Clients(port), perf_counter()
    async with asyncio.TaskGroup() as group:
        for number, each in enumerate(islice(requests, round(rate * seconds))):
            if (early := started + number / rate - perf_counter()) > 0:
                await asyncio.sleep(early)
            group.create_task(pool.ask(each))
    return pool.finish()
