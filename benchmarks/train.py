"""Our training loop against Transformers' Trainer, on the stock checkpoint and on our prepared encoder.

Both sides have the same pooling, head and learning rates, group by length, and use bf16 where the processor has it.
A turn loads the encoder, trains it for one epoch on the same comments, and scores valid.
"""

import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from typing import Any

import torch
from sklearn.metrics import roc_auc_score
from transformers import AutoModel, AutoTokenizer, Trainer, TrainingArguments, set_seed

from benchmarks.harness import Result, compared, seconds
from benchmarks.machine import on_gpu
from benchmarks.project import comments, made, one_epoch
from benchmarks.stock import stock_model, stock_tokenizer
from ohae.corpora.records import Record
from ohae.errors import OhaeError
from ohae.models.encoder.inference import best_device, has_fast_bf16
from ohae.outputs import HATE
from ohae.pipeline import layout
from ohae.training.loop import train

ROWS, VALID_ROWS, SEED = 7000 if on_gpu() else 1024, 400, 0
# It is quicker than the default for texts as short as comments.
_EAGER: dict[str, Any] = {"attn_implementation": "eager"}


def benchmark() -> Result:
    settings, rows, valid = one_epoch(), comments("train")[:ROWS], comments("valid")[:VALID_ROWS]
    if (settings.pooling, settings.head) != ("mean", "linear"):
        raise OhaeError("params.yaml: the train benchmark's peer needs train.pooling: mean and train.head: linear")
    prepared = made(layout.encoder(settings.encoder))
    fit = partial(train, prepared, [HATE], settings=settings, seed=SEED)
    load_prepared = partial(AutoModel.from_pretrained, prepared, **_EAGER)
    sides: dict[str, Callable[[], float]] = {
        "ours": lambda: fit(rows, valid).valid["auc"],
        "peer": lambda: _trainer(partial(stock_model, AutoModel, **_EAGER), stock_tokenizer(), rows, valid),
        "prepared": lambda: _trainer(load_prepared, AutoTokenizer.from_pretrained(prepared), rows, valid),
    }
    # Neither side pays for the process's first training, or for reading the large stock vocabulary.
    fit(rows[: settings.batch_size], valid[:64])
    stock_tokenizer()
    aucs: dict[str, float] = {}

    def turn(side: str) -> None:
        aucs[side] = sides[side]()

    ours, peer, on_prepared = (len(rows) / seconds(partial(turn, side)) for side in sides)
    return compared(ours, peer, "rows") | {
        "peer_is": "Transformers' Trainer on the stock checkpoint, with our head and learning rates",
        "on_our_encoder": compared(ours, on_prepared, "rows"),
        "rows": len(rows),
        "valid_auc": aucs,
        "bf16": has_fast_bf16(best_device()),
    }


class _MeanPooled(torch.nn.Module):
    def __init__(self, encoder: Any, dropout: float) -> None:
        super().__init__()
        encoder.pooler = None
        self.encoder = encoder
        self.head = torch.nn.Sequential(torch.nn.Dropout(dropout), torch.nn.Linear(encoder.config.hidden_size, 2))

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor, labels: torch.Tensor) -> dict[str, Any]:
        hidden = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        logits = self.head((hidden * attention_mask[..., None]).sum(dim=1) / attention_mask.sum(dim=1, keepdim=True))
        return {"loss": torch.nn.functional.cross_entropy(logits, labels), "logits": logits}


def _trainer(load: Callable[[], Any], tokenizer: Any, rows: Sequence[Record], valid: Sequence[Record]) -> float:
    set_seed(SEED)
    settings = one_epoch()
    model = _MeanPooled(load(), settings.dropout).to(best_device())
    words = model.encoder.get_input_embeddings().weight
    groups: list[dict[str, Any]] = [
        {"params": [words], "lr": settings.learning_rate * settings.embedding_factor},
        {"params": [weights for weights in model.parameters() if weights is not words]},
    ]
    adam = torch.optim.AdamW(groups, settings.learning_rate, weight_decay=settings.weight_decay, fused=True)

    def dataset(records: Sequence[Record]) -> Any:
        ids = tokenizer([r.text for r in records], truncation=True, max_length=settings.max_tokens)["input_ids"]
        return [{"input_ids": row, "labels": int(r.labels[HATE])} for row, r in zip(ids, records, strict=True)]

    with tempfile.TemporaryDirectory() as folder:
        arguments = TrainingArguments(
            folder,
            num_train_epochs=1,
            per_device_train_batch_size=settings.batch_size,
            per_device_eval_batch_size=settings.batch_size,
            warmup_steps=settings.warmup,
            max_grad_norm=settings.clip or 0,
            train_sampling_strategy="group_by_length",
            bf16=has_fast_bf16(best_device()),
            use_cpu=best_device().type == "cpu",
            seed=SEED,
            save_strategy="no",
            report_to="none",
        )
        trainer = Trainer(model, arguments, None, dataset(rows), processing_class=tokenizer, optimizers=(adam, None))
        with redirect_stdout(sys.stderr):
            trainer.train()
        scored: Any = trainer.predict(dataset(sorted(valid, key=lambda record: len(record.text))))
    return float(roc_auc_score(scored.label_ids, scored.predictions[:, 1] - scored.predictions[:, 0]))
