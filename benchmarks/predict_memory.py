"""Run `ohae predict` on N and on 10 N rows, and print times and peak memory as JSON."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

SENTENCES = Path(__file__).resolve().parents[1] / "data/sample/news.txt"


def write_rows(path: Path, rows: int) -> None:
    """Texts of varied length that hardly ever repeat, since a repeated text is scored once."""
    words, draw = SENTENCES.read_text(encoding="utf-8").split(), random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(draw.choices(words, k=draw.randint(3, 20))) + "\n" for _ in range(rows))


def measure(model: str, rows: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        write_rows(texts := Path(folder, "texts.txt"), rows)
        started, peak = time.perf_counter(), 0
        command = psutil.Popen([sys.executable, "-m", "ohae.cli.main", "predict", model, texts], stdout=output)
        while command.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, command.memory_info().rss)
            time.sleep(0.02)
        seconds = time.perf_counter() - started
        output.seek(0)
        if (printed := sum(1 for _ in output)) != rows:
            raise subprocess.SubprocessError(f"ohae predict printed {printed} rows of {rows}")
    return {"rows": rows, "seconds": round(seconds, 2), "peak_mb": peak // 10**6}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="data/models/baseline/0")
    parser.add_argument("--rows", type=int, default=5_000, metavar="N")
    arguments = parser.parse_args()
    small, large = measure(arguments.model, arguments.rows), measure(arguments.model, 10 * arguments.rows)
    ratio = round(large["peak_mb"] / small["peak_mb"], 3)
    print(json.dumps({"small": small, "large": large, "memory_ratio": ratio}, indent=2))


if __name__ == "__main__":
    main()
