"""Tiny models with random weights, built offline. Each helper fills `folder` and returns it."""

import string
import tempfile
from pathlib import Path

import torch
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, BertTokenizer

from ohae.corpora.records import Record
from ohae.models.encoder.checkpoints import prepare_encoder
from ohae.models.encoder.scorer import EncoderScorer
from ohae.models.settings import Architecture, EncoderSettings, NgramSettings
from ohae.outputs import HATE
from ohae.training.ngram import fit_ngram

INSULT = "멍청이"
"""The one word that `tiny_ngram` flags."""

_COMMON_SYLLABLES = [chr(code) for code in range(ord("가"), ord("힣") + 1) if len(chr(code).encode("euc-kr")) == 2]
_CHARACTERS = [*_COMMON_SYLLABLES, *"ㅋㅎㅠㅜ", *string.ascii_letters, *string.digits]
_WORDS = "여성 남성 여자 남자 노인 난민 외국인 장애인 친구 우리 오늘 ##니다".split()
_SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
_PIECES = [*_SPECIAL, *_CHARACTERS, *(f"##{character}" for character in _CHARACTERS), *string.punctuation, *_WORDS]


def tiny_checkpoint(folder, model_type="bert"):
    """An encoder with no head, as published, with a Korean WordPiece vocabulary."""
    return _save(AutoModel, folder, model_type)


def tiny_classifier(folder, labels=("not_hate", "hate"), *, model_type="bert", **config):
    """A Hugging Face sequence classifier. `config` may set `problem_type` or `max_position_embeddings`."""
    return _save(AutoModelForSequenceClassification, folder, model_type, id2label=dict(enumerate(labels)), **config)


def tiny_model(folder, answers=(HATE,), *, head="linear", pooling="cls", max_tokens=64, checkpoint=None):
    """A saved ohae encoder, with no context sampler."""
    architecture = Architecture(pooling=pooling, head=head, dropout=0, max_tokens=max_tokens)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        checkpoint = checkpoint or tiny_checkpoint(Path(scratch, "checkpoint"))
        prepare_encoder(EncoderSettings(checkpoint=str(checkpoint)), Path(scratch, "encoder"))
        EncoderScorer(Path(scratch, "encoder"), architecture, answers).save(folder)
    return folder


def tiny_ngram(folder):
    """A saved n-gram model, which loads without torch."""
    harmless = ["오늘 날씨가 좋다", "우리 동네 친구", "주차 구역을 비워 둡시다", "노인 복지 여자 배구"]
    records = [Record("tiny", text, text).labelled(hate=False) for text in harmless]
    records += [Record("tiny", text, f"{text} {INSULT}").labelled(hate=True) for text in harmless]
    settings = NgramSettings(shortest=1, longest=4, min_texts=1, inverse_penalty=100, balanced=False)
    fit_ngram(records, [HATE], settings).save(folder)
    return folder


def _save(auto, folder, model_type, **options):
    shape = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    # With the usual range of 0.02, every text would get nearly the same score.
    rest = {"vocab_size": len(_PIECES), "max_position_embeddings": 192, "initializer_range": 0.3, "pad_token_id": 0}
    torch.manual_seed(0)
    auto.from_config(AutoConfig.for_model(model_type, **(shape | rest | options))).save_pretrained(folder)
    BertTokenizer({piece: index for index, piece in enumerate(_PIECES)}, do_lower_case=False).save_pretrained(folder)
    return folder
