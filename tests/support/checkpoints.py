"""Tiny random checkpoints with the architecture and tokenizer kind of each Korean checkpoint."""

import json
from pathlib import Path

import sentencepiece
import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

SAMPLE = Path(__file__).parents[2] / "data" / "sample"
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
BERT_TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
ROBERTA_TOKENS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]


def sample_lines():
    lines = [line for path in sorted(SAMPLE.glob("*.t*")) for line in path.read_text("utf-8").splitlines()]
    return [line.split("\t")[0] for line in lines]


def _save(folder, config):
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return folder


def _wordpiece(folder, special, characters=None):
    characters = sorted(set(characters or "".join(sample_lines()).replace(" ", "")))
    pieces = [*special, *characters, *(f"##{c}" for c in characters)]
    transformers.BertTokenizer({p: i for i, p in enumerate(pieces)}, do_lower_case=False).save_pretrained(folder)
    return len(pieces)


def klue_bert(folder, characters=None):
    return _save(folder, transformers.BertConfig(vocab_size=_wordpiece(folder, BERT_TOKENS, characters), **SIZES))


def kcelectra(folder):
    size = _wordpiece(folder, BERT_TOKENS)
    return _save(folder, transformers.ElectraConfig(vocab_size=size, embedding_size=16, **SIZES))


def klue_roberta(folder):
    size = _wordpiece(folder, ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]"])
    return _save(folder, transformers.RobertaConfig(vocab_size=size, type_vocab_size=1, **SIZES))


def soongsil(folder):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=700, special_tokens=ROBERTA_TOKENS, initial_alphabet=alphabet)
    tokenizer.train_from_iterator(sample_lines(), trainer)
    model = json.loads(tokenizer.to_str())["model"]
    transformers.RobertaTokenizer(model["vocab"], [tuple(pair) for pair in model["merges"]]).save_pretrained(folder)
    return _save(folder, transformers.RobertaConfig(vocab_size=len(model["vocab"]), **SIZES))


def kobert(folder):
    """BERT behind a bare SentencePiece file that is declared to be XLNet's."""
    folder.mkdir(parents=True)
    with (folder / "spiece.model").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(sample_lines()),
            model_writer=file,
            vocab_size=1200,
            character_coverage=1.0,
            unk_piece="[UNK]",
            bos_id=-1,
            eos_id=-1,
            control_symbols=["[PAD]", "[CLS]", "[SEP]", "[MASK]"],
            minloglevel=2,
        )
    tokens = {f"{role}_token": f"[{role.upper()}]" for role in ("unk", "pad", "cls", "sep", "mask")}
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "XLNetTokenizer", **tokens}), "utf-8")
    return _save(folder, transformers.BertConfig(vocab_size=1200, pad_token_id=1, **SIZES))


def multilingual(folder):
    """XLM-R's kind: a Unigram vocabulary that holds its special tokens as pieces, and other languages' words."""
    characters = sorted(set("".join(sample_lines()) + "▁<>/abcdefghijklmnopqrstuvwxyzмир") - {" "})
    words = ["▁the", "▁мир", "▁hello", "▁여자", "▁오늘", "니다", "▁2020", "▁rare", "!!"]
    pieces = [(token, 0.0) for token in ROBERTA_TOKENS] + [(w, -3.0) for w in words] + [(c, -6.0) for c in characters]
    tokenizer = Tokenizer(models.Unigram(pieces, unk_id=3))
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    roles = dict(zip(("cls_token", "pad_token", "sep_token", "unk_token", "mask_token"), ROBERTA_TOKENS, strict=True))
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **roles).save_pretrained(folder)
    return _save(folder, transformers.XLMRobertaConfig(vocab_size=len(pieces), **SIZES))


BUILDERS = {build.__name__: build for build in (klue_bert, kcelectra, klue_roberta, soongsil, kobert, multilingual)}


def prepared(kind, folder, **settings):
    from ohae.models.encoder.checkpoints import prepare_encoder
    from ohae.models.settings import EncoderSettings

    checkpoint = BUILDERS[kind](folder / f"{kind}-checkpoint")
    settings = {"tokenizer": "sentencepiece" if kind == "kobert" else "auto"} | settings
    prepare_encoder(EncoderSettings(checkpoint=str(checkpoint), **settings), folder / kind)
    return folder / kind
