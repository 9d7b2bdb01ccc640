"""A file of comments in, the triage sheet out."""

import asyncio
import zipfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from ohae.errors import OhaeError
from ohae.models.detector import Detector
from ohae.moderate.sheets.triage import write_triage
from ohae.serve.bodies import read_bytes, validated
from ohae.serve.limits import Limits
from ohae.serve.refusal import Refusal
from ohae.serve.scorer import Scorer
from ohae.tables import open_table

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_SUFFIXES = (".xlsx", ".csv", ".tsv", ".txt", ".jsonl")
_UNPACKED_TIMES = 10
# A cell takes about this much of the sheet, however little it holds.
_CELL_BYTES = 30


class Upload(BaseModel):
    model_config = ConfigDict(extra="ignore")

    name: str = Field(description=f"The file's name, which ends in one of {', '.join(_SUFFIXES)}.")
    column: str = Field("text", description="The column of comments.")
    encoding: Annotated[str, Field(pattern=r"^[\w-]+$")] = "utf-8"
    language: Literal["en", "ko"] = Field("en", description="Of the sheet's headings.")


def add_routes(app: FastAPI, scorer: Scorer) -> None:
    limits, busy = scorer.limits, asyncio.Lock()
    fields = Upload.model_json_schema()["properties"]
    description = {
        "parameters": [
            {"name": name, "in": "query", "required": "default" not in schema, "schema": schema}
            for name, schema in fields.items()
        ],
        "requestBody": {"required": True, "content": {"application/octet-stream": {}}},
        "responses": {"200": {"content": {_XLSX: {}}}},
    }

    @app.post("/v1/triage", tags=["ohae"], response_class=Response, openapi_extra=description)
    async def triage(request: Request) -> Response:
        """Score the file that is the request's body, and answer with an Excel sheet that has the worst rows first."""
        upload = validated(Upload, dict(request.query_params))
        if busy.locked():
            raise Refusal(429, "another file is being scored: try again when it is done")
        async with busy:
            content = await read_bytes(request, limits.file_bytes, limits.sending_seconds)
            sheet = await asyncio.to_thread(_sheet, scorer.shared_detector(), upload, content, limits)
        return Response(sheet, headers={"Content-Disposition": 'attachment; filename="triage.xlsx"'}, media_type=_XLSX)


def _sheet(detector: Detector, upload: Upload, content: bytes, limits: Limits) -> bytes:
    suffix = next((suffix for suffix in _SUFFIXES if upload.name.lower().endswith(suffix)), None)
    if suffix is None:
        raise Refusal(400, f"name: it must end in one of {', '.join(_SUFFIXES)}")
    with TemporaryDirectory(prefix="ohae-upload-") as folder:
        # The client's name for the file appears in messages, and never on disk.
        source, sheet = Path(folder, f"comments{suffix}"), Path(folder, "triage.xlsx")
        source.write_bytes(content)
        try:
            _check_size(source, upload, limits)
            write_triage(
                detector,
                source,
                sheet,
                column=upload.column,
                encoding=upload.encoding,
                language=upload.language,
                sort=True,
                progress=False,
            )
        except OhaeError as error:
            message = str(error).replace(str(sheet), sheet.name).replace(str(source), upload.name)
            raise Refusal(400, message.replace(f"{detector.name} ", "the model ")) from None
        return sheet.read_bytes()


def _check_size(source: Path, upload: Upload, limits: Limits) -> None:
    """A small workbook can unpack to gigabytes, or repeat one long string in every row."""
    most = _UNPACKED_TIMES * limits.file_bytes
    too_large = Refusal(413, f"the file unpacks to more than the limit of {most:,} bytes")
    # What is no archive, or a damaged one, is left for the reader to name.
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(source) as archive:
        if sum(member.file_size for member in archive.infolist()) > most:
            raise too_large
    size = 0
    with open_table(source, [upload.column], encoding=upload.encoding) as table:
        for count, row in enumerate(table.rows([upload.column], table.columns, quiet=True), 1):
            if count > limits.file_rows:
                raise Refusal(413, f"the file has more than the limit of {limits.file_rows:,} rows")
            try:
                limits.check([row.cells[upload.column]])
            except Refusal as refusal:
                raise Refusal(refusal.status, f"{upload.name}, row {row.number}: {refusal.message}") from None
            if (size := size + sum(_CELL_BYTES + len(cell) for cell in row.cells.values())) > most:
                raise too_large
