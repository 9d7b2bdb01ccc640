"""`ohae train` and `ohae calibrate` from the packaged model, with APEACH standing in for a site.

Every figure is on rows that were held out, and is the mean of three seeds. The models are thrown away.
"""

import csv
import random
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import psutil
from sklearn.metrics import roc_auc_score, roc_curve

import ohae
from benchmarks.harness import Result, compared, seconds
from benchmarks.project import comments, made, packaged, scores, texts_of
from ohae.corpora.records import Record, read_records
from ohae.evaluation.suite import KMHAS
from ohae.outputs import HATE
from ohae.pipeline import layout, params
from ohae.text.particles import replace_noun
from ohae.training.ngram import fit_ngram

SEEDS, VERDICTS, NEW_OUTPUT_ROWS, MANY_ROWS, BUDGET = range(3), 2000, 500, 10_000, 0.02
TOPICS = {"Education": "education", "Diets": "diet"}
"""Those of APEACH's topics for which the model has no output."""

# Invented, each with harmless words that share its syllables.
INSULTS = {
    "쭈꾸댁": ["주꾸미", "새댁", "꾸러미", "시댁"],
    "호롱충": ["호롱불", "초롱꽃", "충무김밥", "곤충"],
    "깔룽이": ["깔개", "누룽지", "깔때기", "어린이"],
}
USES = """{}는 좀 빠져 있어라|어딜 가나 {}가 문제야|말투만 봐도 {} 같다|이 동네는 {}들이 다 버려 놨다|{}한테 뭘 기대하냐
댓글창에 {} 천지네|너희 부모도 {}냐|{}를 왜 채용했는지 모르겠다|{}들은 투표 못 하게 해야 함|또 {}가 사고 쳤구만
소개팅 나갔더니 {} 나와서 바로 집에 옴|{} 아니랄까 봐 그걸 또 우기네|우리 반에도 {} 하나 있음|{}들끼리 모여 살아라
그래 봤자 {}일 뿐이지|식당에서 {} 옆에 앉아서 밥맛 떨어졌다|누가 {} 좀 치워 줘|{}가 감히 어디서 훈수야
이 기사 쓴 사람 {}인 듯|{}들 때문에 세금이 아깝다""".replace("\n", "|").split("|")
NEIGHBOURS = [
    "{}를 처음 봤어요",
    "말로만 듣던 {} 같다",
    "이 동네는 {}가 유명해요",
    "{} 사진 올립니다",
    "누가 {} 좀 알려 줘",
]


def benchmark() -> Result:
    kmhas = read_records(made(layout.suite("test") / f"{KMHAS}.jsonl"))
    before, runs = _auc(packaged(), kmhas), []
    for seed in SEEDS:
        site = _apeach(seed)
        trained = {
            "verdicts": _verdicts(site),
            "new_insult": _new_insult(seed),
            **{f"new_output_{name}": _new_output(site, topic, name) for topic, name in TOPICS.items()},
        }
        figures = {
            part: found | {"kmhas_auc_lost": before - _auc(model, kmhas)} for part, (model, found) in trained.items()
        }
        runs.append(figures | {"budget": _budget(seed)})
    means = {part: {key: fmean(run[part][key] for run in runs) for key in found} for part, found in runs[0].items()}
    return _speed() | means


def _apeach(seed: int) -> list[Record]:
    """From the published file, since the pipeline's copy drops the topics."""
    [path] = made(layout.DOWNLOADS).glob("*/APEACH/*/APEACH/test.csv")
    with path.open(encoding="utf-8", newline="") as file:
        rows = {row["text"]: row for row in csv.DictReader(file)}
    records = [
        Record("apeach", text, text).labelled(hate=row["class"] == "Spoiled").tagged(topic=row["text_topic_eng"])
        for text, row in rows.items()
    ]
    return random.Random(seed).sample(records, len(records))


def _verdicts(site: list[Record]) -> tuple[ohae.Model, Result]:
    taught, rest = site[:VERDICTS], site[VERDICTS:]
    model, found = _trained(texts_of(taught), _labels(taught)), Result()
    for when, each in (("before", packaged()), ("after", model)):
        false_alarms, recall, _ = roc_curve(_labels(rest), scores(each, texts_of(rest)), drop_intermediate=False)
        found |= {f"auc_{when}": _auc(each, rest), f"recall_{when}": float(recall[false_alarms <= BUDGET].max())}
    return model, found | {"error_removed": 1 - (1 - found["auc_after"]) / (1 - found["auc_before"])}


def _new_insult(seed: int) -> tuple[ohae.Model, Result]:
    """Ten uses are taught, with no harmless row. Only the uses that the model did not catch before count."""
    insult, alike = list(INSULTS.items())[seed]
    uses = [_filled(frame, insult) for frame in random.Random(seed).sample(USES, len(USES))]
    before, model = packaged(), _trained(uses[:10], [True] * 10)
    missed = [each.text for each in before.predict(uses[10:]) if HATE not in each.flags]
    neighbours = [_filled(frame, word) for frame in NEIGHBOURS for word in alike]
    unflagged = [each.text for each in before.predict(neighbours) if not each.flags]
    return model, {
        "caught": fmean(HATE in each.flags for each in model.predict(missed)),
        "neighbours_flagged": fmean(bool(each.flags) for each in model.predict(unflagged)),
    }


def _new_output(site: list[Record], topic: str, name: str) -> tuple[ohae.Model, Result]:
    texts, labels = texts_of(site), [row.tag("topic") == topic for row in site]
    model = _trained(texts[:NEW_OUTPUT_ROWS], labels[:NEW_OUTPUT_ROWS], name)
    found = [each.scores[name] for each in model.predict(texts[NEW_OUTPUT_ROWS:])]
    return model, {"auc": float(roc_auc_score(labels[NEW_OUTPUT_ROWS:], found))}


def _budget(seed: int) -> Result:
    """APEACH has too few harmless rows to set a rate and measure it, so NSMC's test reviews stand in."""
    reviews = [row for row in read_records(made(layout.traffic("test"))) if row.source == "nsmc"]
    texts = list(dict.fromkeys(texts_of(reviews)))
    random.Random(seed).shuffle(texts)
    with TemporaryDirectory() as folder:
        ohae.calibrate(
            {"text": texts[:VERDICTS], "label": ["harmless"] * VERDICTS}, packaged(), max_fpr=BUDGET, output=folder
        )
        return {"spent": fmean(bool(each.flags) for each in ohae.load(folder).predict(texts[VERDICTS:])) / BUDGET}


def _speed() -> Result:
    """The whole command, with its trial and its reference check, on verdicts for every output."""
    further = [row for row in read_records(made(layout.supplementary("train"))) if HATE in row.labels]
    many = [*comments("train"), *further][:MANY_ROWS]
    with TemporaryDirectory() as folder:
        with (sheet := Path(folder, "rows.csv")).open("w", encoding="utf-8", newline="") as file:
            rows = [
                (row.text, ",".join(name for name, holds in row.labels.items() if holds) or "harmless") for row in many
            ]
            csv.writer(file).writerows([("text", "label"), *rows])
        arguments: list[str | Path] = ["train", sheet, "--from", layout.PACKAGED, "--output", Path(folder, "model")]
        started, peak = perf_counter(), 0
        command = psutil.Popen([sys.executable, "-m", "ohae.cli.main", *arguments], stdout=sys.stderr)
        while command.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, command.memory_info().rss)
            sleep(0.01)
        taken = perf_counter() - started
    if command.returncode:
        raise ohae.OhaeError("ohae train failed")
    peer = seconds(partial(fit_ngram, many, [HATE], params.NGRAM.read()))
    return compared(len(many) / taken, len(many) / peer, "rows") | {
        "peer_is": "scikit-learn's logistic regression on n-grams, fitted once and for one output, on the same rows",
        "rows": len(many),
        "seconds": taken,
        "peak_mb": peak / 10**6,
    }


def _trained(texts: Sequence[str], labels: Sequence[bool], *new: str) -> ohae.Model:
    return ohae.train(texts, labels, start=layout.PACKAGED, new_outputs=new, hold_out=0, quiet=True)


def _filled(frame: str, word: str) -> str:
    return replace_noun(frame, (frame.index("{}"), frame.index("{}") + 2), word)


def _labels(rows: Sequence[Record]) -> list[bool]:
    return [row.labels[HATE] for row in rows]


def _auc(model: ohae.Model, rows: Sequence[Record]) -> float:
    return float(roc_auc_score(_labels(rows), [each.scores[HATE] for each in model.predict(texts_of(rows))]))
