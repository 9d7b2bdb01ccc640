"""Trimming a multilingual vocabulary to what Korean text needs, by a rule that reads no corpus."""

import json
import re
from collections.abc import Sequence

from tokenizers import Tokenizer

from ohae.errors import OhaeError

_HANGUL = re.compile("[\u1100-\u11ff\u3130-\u318f\uac00-\ud7a3]")
_WORD_MARKERS = re.compile("^(▁|##)")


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
