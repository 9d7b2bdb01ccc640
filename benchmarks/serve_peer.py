"""A plain FastAPI wrapper around Transformers' pipeline, in both the ways that people write one."""

import sys
from typing import Any

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel
from transformers import pipeline

from benchmarks.serve_load import HOST
from benchmarks.stock import stock_classifier

_LAYERS = 6


class Texts(BaseModel):
    texts: list[str]


def main() -> None:
    model, tokenizer = stock_classifier(_LAYERS)
    classify = pipeline("text-classification", model=model, tokenizer=tokenizer, truncation=True)
    app = FastAPI()

    @app.get("/healthz")
    def health() -> None:
        return None

    @app.post("/threads")
    def on_threads(body: Texts) -> Any:
        return {"predictions": classify(body.texts)}

    @app.post("/serial")
    async def one_at_a_time(body: Texts) -> Any:
        return {"predictions": classify(body.texts)}

    uvicorn.run(app, host=HOST, port=int(sys.argv[sys.argv.index("--port") + 1]), log_level="warning")


if __name__ == "__main__":
    main()
