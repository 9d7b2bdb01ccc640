"""A file of comments in, the triage sheet out. Neither gets a name on the disk, so no kill leaves a comment there."""

import asyncio
import base64
import heapq
import io
import threading
import zipfile
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

from fastapi import FastAPI, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field

from ohae.moderate.prediction import Prediction, has_content, needs_a_look
from ohae.moderate.sheets.sheet import badness
from ohae.moderate.sheets.triage import write_triage
from ohae.serve.bodies import json_bytes, read_bytes, validated
from ohae.serve.limits import Limits, Refusal, TextTooLong, refusal_for
from ohae.serve.loaded import Wanted
from ohae.serve.service import Service
from ohae.serve.turns import Work
from ohae.tables import Row, Stream, TableError, fold, list_columns, open_table

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_JSON_LINES = "application/x-ndjson"
_SUFFIXES = (".xlsx", ".xlsm", ".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson")
_FILES = 4
_WORST_ROWS = 20
_UNPACKED_TIMES = 10
# A cell takes about this much of the sheet, however little it holds.
_CELL_BYTES = 30

Step = dict[str, Any]


class Upload(BaseModel):
    model_config = ConfigDict(extra="ignore")

    name: str = Field(description=f"The file's name, which ends in one of {', '.join(_SUFFIXES)}.")
    column: str = Field("text", description="The column of comments.")
    sheet: str | None = Field(None, description="A workbook's sheet.")
    encoding: Annotated[str, Field(pattern=r"^[\w-]+$")] = "utf-8"
    language: Literal["en", "ko"] = Field("en", description="Of the sheet's headings.")
    surface: str | None = Field(None, description="A section of the server's policy.")


def add_routes(app: FastAPI, service: Service) -> None:
    limits, places, one_at_a_time = service.limits, asyncio.Semaphore(_FILES), threading.Lock()

    async def received(request: Request) -> _File:
        """An upload holds no place until it has arrived, so one that stalls keeps nobody out."""
        upload = validated(Upload, dict(request.query_params))
        content = await read_bytes(request, limits.file_bytes, limits.sending_seconds)
        return _File(upload, content, service.loaded.wanted(request, upload.surface), limits)

    async def triaged(request: Request, file: _File, tell: Callable[[Step], None]) -> tuple[bytes, Step]:
        def task(work: Work) -> tuple[bytes, Step]:
            with one_at_a_time:
                return file.triage(work, tell)

        if places.locked():
            raise Refusal(429, f"{_FILES} files are waiting to be scored: try again when they are done")
        async with places:
            return await service.in_turns(request, task, texts=0)

    @app.post("/v1/triage", tags=["ohae"], response_class=Response, openapi_extra=_described(_XLSX))
    async def triage(request: Request) -> Response:
        """Score the file that is the request's body, and answer with an Excel sheet that has the worst rows first."""
        file = await received(request)
        workbook, _ = await triaged(request, file, lambda _: None)
        headers = {"Content-Disposition": 'attachment; filename="triage.xlsx"', **file.wanted.loaded.headers}
        return Response(workbook, headers=headers, media_type=_XLSX)

    @app.post("/v1/triage/steps", tags=["ohae"], response_class=Response, openapi_extra=_described(_JSON_LINES))
    async def triage_in_steps(request: Request) -> Response:
        """The same in lines of JSON: the file's `sheets`, its `progress`, and last a `result` or an `error`."""
        file, loop, steps = await received(request), asyncio.get_running_loop(), asyncio.Queue[Step | None]()

        def tell(step: Step) -> None:
            loop.call_soon_threadsafe(steps.put_nowait, step)

        async def last_step() -> Step:
            try:
                workbook, result = await triaged(request, file, tell)
                return {"result": result | {"workbook": base64.b64encode(workbook).decode()}}
            except Exception as error:
                refusal = refusal_for(error)
                return {"error": {"status": refusal.status, "message": refusal.message, **refusal.details}}
            finally:
                steps.put_nowait(None)

        async def lines() -> AsyncIterator[bytes]:
            last = asyncio.create_task(last_step())
            try:
                while step := await steps.get():
                    yield json_bytes(step) + b"\n"
                yield json_bytes(await last) + b"\n"
            finally:
                last.cancel()

        # Or nginx would keep the progress back until the end.
        return StreamingResponse(lines(), headers={"X-Accel-Buffering": "no"}, media_type=_JSON_LINES)


def _described(media_type: str) -> dict[str, Any]:
    fields = Upload.model_json_schema()["properties"]
    return {
        "parameters": [
            {"name": name, "in": "query", "required": "default" not in schema, "schema": schema}
            for name, schema in fields.items()
        ],
        "requestBody": {"required": True, "content": {"application/octet-stream": {}}},
        "responses": {"200": {"content": {media_type: {}}}},
    }


class _InMemory(io.BytesIO):
    """Reading or writing a table takes seconds, in code that knows nothing of turns but often comes here."""

    def __init__(self, work: Work, content: bytes = b"") -> None:
        super().__init__(content)
        self._work = work

    def read(self, size: int | None = -1, /) -> bytes:
        self._work.give_way()
        return super().read(size)

    def write(self, content: Any, /) -> int:
        self._work.give_way()
        return super().write(content)


@dataclass(frozen=True)
class _File:
    """Each of its refusals has a `code`, by which the page says it in the user's language."""

    upload: Upload
    content: bytes
    wanted: Wanted
    limits: Limits

    def triage(self, work: Work, tell: Callable[[Step], None]) -> tuple[bytes, Step]:
        """The workbook, and what there is to say of it."""
        try:
            return self._triage(work, tell)
        except TableError as error:
            error.file = self.upload.name
            raise Refusal(400, str(error), code=error.code, row=error.row, details=error.details) from None

    def _triage(self, work: Work, tell: Callable[[Step], None]) -> tuple[bytes, Step]:
        upload, workbook = self.upload, _InMemory(work)
        work.check()
        self._check_unpacked_size(work)
        sheets = list_columns(self._stream(work), encoding=upload.encoding)
        tell({"sheets": [{"name": name, "columns": columns} for name, columns in sheets.items()]})
        column, rows, empty = self._counted(work)
        tell({"progress": {"done": (done := 0), "rows": rows}})
        worst: list[Step] = []

        def watch(batch: Sequence[Row], predictions: Sequence[Prediction]) -> None:
            nonlocal done, worst
            work.check()
            pairs = zip(batch, predictions, strict=True)
            bad = [each.as_dict() | {"row": row.number} for row, each in pairs if needs_a_look(each)]
            worst = heapq.nlargest(_WORST_ROWS, worst + bad, key=badness)
            tell({"progress": {"done": (done := done + len(batch)), "rows": rows}})

        counts = write_triage(
            self.wanted.detector(work),
            self._stream(work),
            Stream("triage.xlsx", workbook),
            column=upload.column,
            sheet=upload.sheet,
            encoding=upload.encoding,
            language=upload.language,
            sort=True,
            progress=False,
            watch=watch,
        )
        having = (name for name, columns in sheets.items() if fold(column) in map(fold, columns))
        return workbook.getvalue(), {
            "sheet": upload.sheet or next(having, None),
            "column": column,
            "rows": counts.read,
            "empty": empty,
            "flagged": counts.flagged,
            "warnings": list(map(asdict, counts.warnings)),
            "worst": worst,
            "model_version": self.wanted.loaded.version,
        }

    def _stream(self, work: Work) -> Stream:
        if not (suffix := next(filter(self.upload.name.lower().endswith, _SUFFIXES), None)):
            raise Refusal(400, f"name: it must end in one of {', '.join(_SUFFIXES)}", code="unknown_format")
        return Stream(f"upload{suffix}", _InMemory(work, self.content))

    def _check_unpacked_size(self, work: Work) -> None:
        # What is no archive, or a damaged one, is left for the reader to name.
        with (
            suppress(zipfile.BadZipFile, NotImplementedError, ValueError),
            zipfile.ZipFile(self._stream(work).file) as packed,
        ):
            self._check_size(sum(member.file_size for member in packed.infolist()))

    def _check_size(self, size: int) -> None:
        """A small workbook can unpack to gigabytes, or repeat one long string in every row."""
        if size > (most := _UNPACKED_TIMES * self.limits.file_bytes):
            raise Refusal(413, f"the file unpacks to more than the limit of {most:,} bytes", code="large_contents")

    def _counted(self, work: Work) -> tuple[str, int, int]:
        """The column as the file spells it, its rows, and the empty ones. A file past a limit is not scored at all."""
        upload, limits = self.upload, self.limits
        rows = empty = size = 0
        with open_table(self._stream(work), [upload.column], encoding=upload.encoding, sheet=upload.sheet) as table:
            column = table.find(upload.column) or upload.column
            for rows, row in enumerate(table.rows([column], table.columns, quiet=True), 1):
                work.check()
                work.give_way()
                if rows > limits.file_rows:
                    message = f"the file has more than the limit of {limits.file_rows:,} rows"
                    raise Refusal(413, message, code="large_file")
                try:
                    limits.check([row.cells[column]])
                except TextTooLong as refusal:
                    message = f"{upload.name}, row {row.number}: {refusal.message}"
                    raise Refusal(413, message, code="long_text", row=row.number) from None
                self._check_size(size := size + sum(_CELL_BYTES + len(cell) for cell in row.cells.values()))
                empty += not has_content(row.cells[column])
        if rows == empty:
            raise Refusal(400, f"{upload.name} has no comment in {column!r}", code="no_comments" if rows else "empty")
        return column, rows, empty
