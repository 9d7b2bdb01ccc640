"""Rules on the files that params.yaml names: sources, checkpoints and plug-ins."""

import json
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ohae.models.settings import EncoderSettings
from ohae.pipeline import layout, params_file
from ohae.pipeline.checks.refusals import refusal
from ohae.pipeline.fingerprints import RELEASE_RECIPES
from ohae.pipeline.schema import Parameters
from ohae.training.mitigation import PLUGIN_KEY, mitigation_class

# The presets' checkpoints. Any other that is not on this machine is checked when its config is downloaded.
_TWELVE_LAYERS = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "google-bert/bert-base-multilingual-cased",
    "FacebookAI/xlm-roberta-base",
    "klue/bert-base",
    "klue/roberta-base",
    "skt/kobert-base-v1",
    "jason9693/soongsil-bert-base",
    "beomi/KcELECTRA-base",
)


def check_files(parameters: Parameters) -> None:
    for name, file in parameters.sources.files.items():
        try:
            "".encode(file.encoding)
        except (LookupError, ValueError):
            reason = f"{file.encoding} is not an encoding; try utf-8 or cp949"
            raise refusal(f"sources.files.{name}.encoding", reason) from None
    for block, sources in (("files", parameters.sources.files), ("pages", parameters.sources.pages)):
        for name, source in sources.items():
            if not source.path.exists():
                raise refusal(f"sources.{block}.{name}.path", f"{source.path} does not exist")
    for name, encoder in parameters.encoders.items():
        if encoder.layers and (most := _layers_of(encoder)) and encoder.layers > most:
            raise refusal(f"encoders.{name}.layers", f"it is {encoder.layers}, but {encoder.name} has {most}")


def check_plugins() -> None:
    """Run each plug-in's file before the parameters are read, so that its own error names its own line."""
    for key, name, file in _plugins(params_file.read_yaml(layout.PARAMS), []):
        if not file.is_file():
            raise refusal(key, f"{file} does not exist")
        try:
            mitigation_class(name, file)
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if Path(frame.filename).resolve() == file.resolve()]
            if isinstance(error, SyntaxError) and not lines:
                raise refusal(key, f"{file}, line {error.lineno}: {error.msg}") from None
            said = " ".join(str(error).split())
            if not lines:
                raise refusal(key, said.rpartition(f"{PLUGIN_KEY}: ")[2]) from None
            raise refusal(key, f"{file}, line {lines[-1]}: {type(error).__name__}: {said}") from None


def _plugins(given: Any, keys: list[str]) -> Iterator[tuple[str, str, Path]]:
    """Each one's key, name and file. The parameters may still have any shape."""
    if not isinstance(given, dict):
        return
    in_a_recipe = keys[:-2] in (["variants"], ["trials", "methods"]) or keys[:-1] in RELEASE_RECIPES
    if in_a_recipe and PLUGIN_KEY in given:
        yield ".".join([*keys, PLUGIN_KEY]), keys[-1], Path(str(given[PLUGIN_KEY]))
    for key, value in given.items():
        yield from _plugins(value, [*keys, str(key)])


def _layers_of(encoder: EncoderSettings) -> int | None:
    """None if it takes a download to know."""
    config = Path(encoder.name, "config.json")
    if not config.is_file():
        return 12 if encoder.name in _TWELVE_LAYERS else None
    try:
        layers = json.loads(config.read_bytes())["num_hidden_layers"]
    except (ValueError, LookupError, TypeError):
        return None
    return layers if isinstance(layers, int) else None
