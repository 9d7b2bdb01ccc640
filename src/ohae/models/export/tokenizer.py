"""A tokenizer that does by itself what `TextEncoder` does round it, so that it takes raw text."""

import json
import re
from pathlib import Path

from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers
from tokenizers.models import Unigram

from ohae.files import write_json
from ohae.models.tokens import TextEncoder
from ohae.text.normalise import normalise

# Normalising leaves no control character in a text, so this one is free to stand for an unknown token.
_UNKNOWN_MARK = "\x01"


def write_tokenizer(encoder: TextEncoder, folder: Path) -> None:
    source = encoder.tokenizer
    backend = Tokenizer.from_str(source.backend_tokenizer.to_str())
    backend.no_padding()
    backend.no_truncation()
    steps = [*_normalising_steps(), *([] if backend.normalizer is None else [backend.normalizer])]
    if isinstance(backend.model, Unigram):
        # Its vocabulary has "<pad>" as a piece. Isolating the marks keeps neighbouring unknowns from fusing.
        special = [re.escape(token) for token in source.all_special_tokens if token != source.unk_token]
        steps.append(normalizers.Replace(Regex("|".join(special)), _UNKNOWN_MARK))
        splits = [] if backend.pre_tokenizer is None else [backend.pre_tokenizer]
        backend.pre_tokenizer = pre_tokenizers.Sequence([*splits, pre_tokenizers.Split(_UNKNOWN_MARK, "isolated")])
    backend.normalizer = normalizers.Sequence(steps)

    # The file cannot say that "[SEP]" in a text is ordinary text, except by not listing it as a token to look for.
    stored = json.loads(backend.to_str())
    stored["added_tokens"] = [
        token
        for token in stored["added_tokens"]
        if not token["special"] or backend.model.token_to_id(token["content"]) is None
    ]
    write_json(folder / "tokenizer.json", stored, indent=None)
    settings = {
        "tokenizer_class": "PreTrainedTokenizerFast",
        "model_input_names": ["input_ids", "attention_mask"],
        "model_max_length": encoder.max_tokens,
        "split_special_tokens": True,
    }
    write_json(folder / "tokenizer_config.json", settings | source.special_tokens_map)


def _normalising_steps() -> list[normalizers.Normalizer]:
    """`normalise` in the tokenizer's terms, found by trying it so that the two cannot drift apart."""
    replaced: dict[str, list[int]] = {"": [], " ": [], "\n": []}
    for code in range(0x10000):
        if (result := normalise(chr(code))) in replaced and result != chr(code):
            replaced[result].append(code)
    patterns = {result: "".join(f"\\x{{{code:x}}}" for code in codes) for result, codes in replaced.items()}
    return [
        *(normalizers.Replace(Regex(f"[{codes}]"), result) for result, codes in patterns.items()),
        normalizers.NFC(),
    ]
