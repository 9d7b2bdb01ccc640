"""Our training loop against Transformers' Trainer, with length grouping, and with bf16 where the processor has it.

A turn loads the encoder, trains it for one epoch on the same comments, and scores valid.
"""

import tempfile
from collections.abc import Callable, Sequence
from itertools import count
from statistics import mean
from typing import Any

from sklearn.metrics import roc_auc_score
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments, set_seed

from benchmarks.harness import Result, compared, rates
from benchmarks.project import comments, made, one_epoch
from benchmarks.stock import stock_classifier
from ohae.corpora.records import Record
from ohae.corpora.tasks import BINARY, class_indices
from ohae.models.inference import best_device
from ohae.training.loop import train
from ohae.training.objective import has_fast_bf16

ROWS, ROUNDS = 2048, 2
Load = Callable[[], tuple[Any, Any]]


def benchmark() -> Result:
    settings, rows, valid = one_epoch(), comments("train")[:ROWS], comments("valid")
    prepared = made(f"encoders/{settings.encoder}")

    def load_prepared() -> tuple[Any, Any]:
        return AutoModelForSequenceClassification.from_pretrained(prepared), AutoTokenizer.from_pretrained(prepared)

    sides: dict[str, Callable[[int], float]] = {
        "ours": lambda seed: train(prepared, [BINARY], rows, valid, settings, seed).valid["auc"],
        "peer": lambda seed: _trainer(stock_classifier, rows, valid, seed),
        "prepared": lambda seed: _trainer(load_prepared, rows, valid, seed),
    }
    aucs: dict[str, list[float]] = {side: [] for side in sides}

    def turn(side: str) -> Callable[[], None]:
        seeds = count()
        return lambda: aucs[side].append(sides[side](next(seeds)))

    ours, peer, on_prepared = rates([turn(side) for side in sides], len(rows), ROUNDS)
    return compared(ours, peer, "rows") | {
        "on_our_encoder": compared(ours, on_prepared, "rows"),
        "valid_auc": {side: mean(values) for side, values in aucs.items()},
        "bf16": has_fast_bf16(best_device()),
    }


def _trainer(load: Load, rows: Sequence[Record], valid: Sequence[Record], seed: int) -> float:
    set_seed(seed)
    settings, (model, tokenizer) = one_epoch(), load()

    def dataset(records: Sequence[Record]) -> Any:
        ids = tokenizer([r.text for r in records], truncation=True, max_length=settings.max_tokens)["input_ids"]
        labels = class_indices(records, BINARY).tolist()
        return [{"input_ids": row, "label": label} for row, label in zip(ids, labels, strict=True)]

    with tempfile.TemporaryDirectory() as folder:
        arguments = TrainingArguments(
            folder,
            num_train_epochs=1,
            per_device_train_batch_size=settings.batch_size,
            learning_rate=settings.learning_rate,
            weight_decay=settings.weight_decay,
            warmup_steps=settings.warmup,
            train_sampling_strategy="group_by_length",
            bf16=has_fast_bf16(best_device()),
            use_cpu=best_device().type == "cpu",
            seed=seed,
            save_strategy="no",
            report_to="none",
        )
        trainer = Trainer(model, arguments, train_dataset=dataset(rows), processing_class=tokenizer)
        trainer.train()
        scored: Any = trainer.predict(dataset(valid))
    return float(roc_auc_score(scored.label_ids, scored.predictions[:, 1] - scored.predictions[:, 0]))
