"""Turning a published checkpoint into a small, plain Transformers folder to train from."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import torch
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerFast
from transformers.utils.hub import cached_file
from transformers.utils.logging import disable_progress_bar

from ohae.errors import OhaeError
from ohae.models.encoder.tokens import TextEncoder
from ohae.models.saved import MANIFEST
from ohae.models.settings import EncoderSettings

_ROLES = ("unk", "pad", "cls", "sep")
_EVERYDAY_KOREAN = [
    "오늘 친구와 함께 영화를 보고 저녁을 먹었다",
    "이 기사에 달린 댓글은 정말 너무하네요",
    "우리 가족은 주말마다 공원에 갑니다",
]
_MOST_UNKNOWN = 0.5
_HANGUL = re.compile("[\u1100-\u11ff\u3130-\u318f\uac00-\ud7a3]")
_WORD_MARKERS = re.compile("^(▁|##)")


def prepare_encoder(settings: EncoderSettings, folder: Path) -> None:
    disable_progress_bar()
    torch.manual_seed(0)  # A checkpoint without a pooler gets a random one.
    try:
        backend, special = _load_tokenizer(settings)
        model = _load_model(settings)
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise OhaeError(f"cannot load the checkpoint {settings.checkpoint}: {reason}") from error
    if settings.latin_pieces is not None:
        backend, kept = trim(backend, settings.latin_pieces)
        _keep_embeddings(model, kept)
    tokenizer = _framed(backend, special)
    unknown = TextEncoder(tokenizer, max_tokens=128).unknown_share(_EVERYDAY_KOREAN)
    if unknown > _MOST_UNKNOWN:
        raise OhaeError(f"the tokenizer of {settings.checkpoint} reads {unknown:.0%} of Korean text as unknown tokens")
    model.config.update({"pad_token_id": tokenizer.pad_token_id, "bos_token_id": None, "eos_token_id": None})
    model.config.update({"origin": getattr(model.config, "origin", settings.name)})
    # In its original format, a saved ohae encoder would get its prefix back, and then load as random weights.
    model.save_pretrained(folder, save_original_format=not Path(settings.name, MANIFEST).is_file())
    tokenizer.save_pretrained(folder)


def _load_model(settings: EncoderSettings) -> PreTrainedModel:
    config = AutoConfig.from_pretrained(settings.name, revision=settings.revision, trust_remote_code=False)
    if settings.layers and settings.layers > config.num_hidden_layers:
        raise ValueError(f"layers is {settings.layers}, but it has {config.num_hidden_layers}")
    config.num_hidden_layers = settings.layers or config.num_hidden_layers
    model: PreTrainedModel
    model, report = AutoModel.from_pretrained(
        settings.name,
        # A saved ohae encoder keeps the transformer's weights under a prefix, beside its head's.
        key_mapping={r"^transformer\.": ""} if Path(settings.name, MANIFEST).is_file() else None,
        revision=settings.revision,
        config=config,
        dtype=torch.float32,
        trust_remote_code=False,
        output_loading_info=True,
    )
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler")):
        raise ValueError(f"it has no weights for {missing[0]}")
    return model


def _load_tokenizer(settings: EncoderSettings) -> tuple[Tokenizer, dict[str, str]]:
    if settings.tokenizer == "sentencepiece":
        path = cached_file(settings.name, "spiece.model", revision=settings.revision)
        return _from_sentencepiece(path), {role: f"[{role.upper()}]" for role in _ROLES}
    loaded = AutoTokenizer.from_pretrained(settings.name, revision=settings.revision, trust_remote_code=False)
    special = {role: getattr(loaded, f"{role}_token") for role in _ROLES}
    if missing := [role for role, token in special.items() if token is None]:
        raise ValueError(f"its tokenizer has no {missing[0]} token")
    return loaded.backend_tokenizer, special


def _from_sentencepiece(path: str | None) -> Tokenizer:
    source = SentencePieceProcessor(model_file=path)
    pieces = [(source.id_to_piece(i), source.get_score(i)) for i in range(source.get_piece_size())]
    tokenizer = Tokenizer(models.Unigram(pieces, unk_id=source.unk_id()))
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    tokenizer.decoder = decoders.Metaspace()
    return tokenizer


def _keep_embeddings(model: PreTrainedModel, kept: list[int]) -> None:
    weights = model.get_input_embeddings().get_parameter("weight")
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(weights.detach()[kept], freeze=False))
    model.config.vocab_size = len(kept)


def _framed(backend: Tokenizer, special: dict[str, str]) -> PreTrainedTokenizerFast:
    """Every prepared tokenizer puts [CLS] first, whatever the checkpoint's own did."""
    first, last = special["cls"], special["sep"]
    backend.no_padding()
    backend.no_truncation()
    backend.post_processor = processors.TemplateProcessing(
        single=[first, "$A", last], special_tokens=[(token, backend.token_to_id(token)) for token in (first, last)]
    )
    return PreTrainedTokenizerFast(tokenizer_object=backend, **{f"{role}_token": t for role, t in special.items()})


def trim(tokenizer: Tokenizer, latin_pieces: int) -> tuple[Tokenizer, list[int]]:
    """The trimmed tokenizer, without a post-processor, and the old id of each piece that it keeps."""
    stored = json.loads(tokenizer.to_str())
    model = stored["model"]
    if model["type"] not in ("Unigram", "WordPiece"):
        raise OhaeError(f"latin_pieces cannot trim a {model['type']} vocabulary, whose merges need every piece")
    ids = tokenizer.get_vocab(with_added_tokens=False)
    pieces = sorted(ids, key=ids.__getitem__)
    special = {token["id"] for token in stored["added_tokens"] if token["id"] < len(pieces)}
    kept = sorted(_needed(pieces, special, latin_pieces))
    new_id = {old: new for new, old in enumerate(kept)}
    if model["type"] == "Unigram":
        model["vocab"] = [model["vocab"][old] for old in kept]
        model["unk_id"] = new_id[model["unk_id"]]
    else:
        model["vocab"] = {pieces[old]: new for old, new in new_id.items()}
    stored["added_tokens"] = [t | {"id": new_id[t["id"]]} for t in stored["added_tokens"] if t["id"] in special]
    stored["post_processor"] = None
    return Tokenizer.from_str(json.dumps(stored)), kept


def _needed(pieces: Sequence[str], special: set[int], latin_pieces: int) -> set[int]:
    needed, latin = set(), []
    for index, marked in enumerate(pieces):
        piece = _WORD_MARKERS.sub("", marked)
        if index in special or len(piece) <= 1 or _HANGUL.search(piece) or not any(map(str.isalpha, piece)):
            needed.add(index)
        elif piece.isascii():
            latin.append(index)
    # Vocabularies list their commonest pieces first.
    return needed | set(latin[:latin_pieces])
