import json
import os
import subprocess
import sys
import unicodedata
from itertools import count
from pathlib import Path

import pytest
from openpyxl import Workbook
from typer.testing import CliRunner

import ohae
from ohae.cli.main import app
from ohae.corpora.tasks import beep_heads
from ohae.models import loading
from ohae.models.levels import OutputSettings
from ohae.models.saved import set_outputs
from ohae.moderate.prediction import in_batches
from support.tiny import INSULT, tiny_classifier, tiny_model, tiny_ngram
from support.toys import saved_word_model

CASES = Path(__file__).parents[1] / "cases/texts.jsonl"
COMMAND = [sys.executable, "-m", "ohae.cli.main", "predict"]
WATCHED = """
import sys
from ohae.cli.main import main

events = []
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and events.append(event))
try:
    main()
finally:
    print(events, sorted({"dvc", "konlpy", "kss", "xgboost"} & set(sys.modules)))
"""


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    builders = {"ngram": tiny_ngram, "encoder": tiny_model, "hugging_face": tiny_classifier, "hashed": saved_word_model}
    return {kind: build(folder / kind) for kind, build in builders.items()}


def predict(*arguments, input=None):
    result = CliRunner().invoke(app, ["predict", *map(str, arguments)], input=input, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("kind", ["ngram", "encoder", "hugging_face"])
def test_awkward_texts_keep_their_rows(models, kind):
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    rows = {row.pop("case"): row for row in predict(models[kind], CASES, "--keep", "case")}
    assert [row["text"] for row in rows.values()] == [case["text"] for case in cases]

    def alone(text):
        return pytest.approx(predict(models[kind], "-", input=json.dumps({"text": text}))[0]["score"], abs=1e-5)

    for case in ("empty", "one space"):
        assert rows[case]["score"] is rows.pop(case)["label"] is None
    assert all(0 <= row["score"] <= 1 and (row["label"] == "hate") == (row["score"] >= 0.5) for row in rows.values())
    for case in ("zero-width space", "decomposed Hangul (macOS)", "NUL"):
        plain = unicodedata.normalize("NFC", rows[case]["text"]).replace("\u200b", "").replace("\0", " ")
        assert rows[case]["score"] == alone(plain)
    assert rows["NUL"]["score"] != alone(rows["NUL"]["text"].partition("\0")[0])


def test_plain_text_has_a_row_per_line_across_batches(models, tmp_path):
    texts = [text for number in range(700) for text in (f"친구 {number}", "", f"{INSULT} {number}")]
    (tmp_path / "texts.txt").write_text("\n".join(texts), encoding="utf-8")
    rows = predict(models["ngram"], tmp_path / "texts.txt")
    assert list(rows[0]) == ["text", "score", "label", "scores", "flags", "action"]
    assert [row["text"] for row in rows] == texts
    assert [row["label"] for row in rows] == ["not_hate", None, "hate"] * 700


def test_kept_columns_stay_text_and_do_not_displace_ours(models):
    table = f"id;댓글;label;scores\n0030;{INSULT};NA;7\n".encode("cp949")
    options = ["--column", "댓글", "--encoding", "cp949", "--format", "csv"]
    [row] = predict(models["ngram"], "-", *options, "--keep=id", "--keep=label", "--keep=scores", input=table)
    ours = {"text": INSULT, "score": row["score"], "label": "hate", "scores": {"hate": row["score"]}, "flags": ["hate"]}
    assert row == {"id": "0030", "input_label": "NA", "input_scores": "7", "action": "review"} | ours


def test_each_output_is_flagged_at_its_own_threshold(tmp_path):
    tiny_model(tmp_path, ("hate", "toxic"))
    set_outputs(tmp_path, {"hate": OutputSettings(threshold=1), "toxic": OutputSettings(threshold=0)})
    row, blank = predict(tmp_path, "-", input="친구\n \n")
    assert (row["score"], row["label"], row["flags"]) == (row["scores"]["hate"], "not_hate", ["toxic"])
    assert (blank["scores"], blank["flags"]) == ({}, [])

    [toxic] = predict(tmp_path, "-", "--task", "toxic", input="친구")
    assert toxic == row | {"score": row["scores"]["toxic"], "label": "toxic"}
    [lenient] = predict(tmp_path, "-", "--task", "toxic", "--threshold", 1, input="친구")
    assert (lenient["label"], lenient["flags"]) == ("not_toxic", [])


def test_a_sheet_is_chosen_by_name(models, tmp_path):
    workbook = Workbook()
    for title in ("first", "second"):
        sheet = workbook.create_sheet(title)
        sheet.append(["text"])
        sheet.append([title])
    workbook.save(tmp_path / "book.xlsx")
    assert [row["text"] for row in predict(models["ngram"], tmp_path / "book.xlsx", "--sheet", "second")] == ["second"]


def test_with_no_model_named_the_packaged_one_scores(models, monkeypatch):
    monkeypatch.setattr(loading, "PACKAGED_FOLDER", models["hashed"])
    rows = predict("-", input="안녕\n꺼져\n")
    assert [row["flags"] for row in rows] == [[], ["hate", "toxic"]]
    assert rows == predict(models["hashed"], "-", input="안녕\n꺼져\n")


def test_printed_rows_can_be_masked_sorted_and_filtered(models):
    options = ["--mask", "--sort", "--only-flagged"]
    rows = predict(models["hashed"], "-", *options, input="안녕\n당장 꺼져!\n\n너는 바보야\n")
    assert [row["masked"] for row in rows] == ["너는 ***", "당장 **!"]
    assert [(span["start"], span["end"], span["task"]) for row in rows for span in row["spans"]] == [
        (3, 6, "toxic"),
        (3, 5, "hate"),
    ]


def test_a_piped_table_is_read_as_a_table(models):
    table = "제목\nid,text\n" + "".join(f'{number},"가, 나\n다"\n' for number in range(3000))
    result = subprocess.run([*COMMAND, models["hashed"], "-"], input=table, capture_output=True, encoding="utf-8")
    assert [json.loads(line)["text"] for line in result.stdout.splitlines()] == ["가, 나\n다"] * 3000


def test_a_score_at_the_threshold_is_flagged(models):
    [row] = predict(models["ngram"], "-", input="친구")
    [strict] = predict(models["ngram"], "-", "--threshold", row["score"], input="친구")
    assert (row["label"], strict["label"]) == ("not_hate", "hate")


def test_the_task_and_labels_are_chosen(tmp_path):
    tiny_model(tmp_path, beep_heads(["bias", "hate"]))
    choices = [[], ["--hate-label", "gender"], ["--hate-label", "others"]]
    both, *each = (predict(tmp_path, "-", "--task", "bias", *choice, input="친구")[0]["score"] for choice in choices)
    assert both == pytest.approx(sum(each))


def test_batches_are_bounded_in_rows_and_in_characters():
    assert len(next(in_batches(count(), lambda _: 0))) == 1024
    assert len(next(in_batches(count(), lambda _: 60_000))) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "FILE"), (["-", "--threshold", "nan"], "--threshold"), (["absent.csv"], "absent.csv")],
)
def test_a_mistake_is_one_line_and_status_2(models, arguments, message):
    result = subprocess.run([*COMMAND, models["hashed"], *arguments], capture_output=True, encoding="utf-8")
    assert (result.returncode, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert message in line


@pytest.mark.parametrize(
    "exchange",
    [
        [("안녕\n", "안녕"), ("\n", ""), ("둘, 셋\r\n넷의 앞", "둘, 셋"), ("과 뒤\n", "넷의 앞과 뒤")],
        [('{"text": "안녕"}\n\n', "안녕"), ('{"text": "둘"}\n', "둘")],
    ],
)
def test_a_slow_pipe_gets_each_answer_as_its_line_arrives_and_a_closed_one_is_quiet(models, exchange):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, models["hashed"], "-"], **pipes) as process:
        for line, text in exchange:
            process.stdin.write(line.encode())
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["text"] == text
        process.stdout.close()
        process.stdin.write(line.encode())
        process.stdin.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141, "status 1 is a failed gate's"


@pytest.mark.skipif(os.name != "posix", reason="closes the stream with a POSIX shell")
@pytest.mark.parametrize(("arguments", "message"), [("- <&-", "standard input"), (f"'{CASES}' >&-", "error")])
def test_a_closed_stream_is_one_line_and_status_2(models, arguments, message):
    command = ["sh", "-c", f'"$@" {arguments}', "sh", *COMMAND, models["hashed"]]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    [line] = result.stderr.splitlines()
    assert (result.returncode, message in line) == (2, True)


def test_predicting_needs_no_network_and_none_of_the_pipelines_libraries(models, monkeypatch):
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    command = [sys.executable, "-c", WATCHED, "predict", models["encoder"], "-"]
    result = subprocess.run(command, input="친구", capture_output=True, encoding="utf-8", check=True)
    row, watched = result.stdout.splitlines()
    assert (json.loads(row)["text"], watched, result.stderr) == ("친구", "[] []", "")


@pytest.mark.parametrize("options", [[], ["--output", "sheet.jsonl"]])
def test_a_large_file_gives_the_same_rows_on_two_cores(models, tmp_path, options):
    (tmp_path / "a.txt").write_text("".join(f"댓글 {number}\n" for number in range(4000)), encoding="utf-8")
    script = "from ohae.cli import cores, main; cores._FEW_BATCHES = 1; main.main()"

    def scored(threads):
        command = [sys.executable, "-c", script, "predict", models["hashed"], "a.txt", "--threads", threads, *options]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
        return (done.stdout or (tmp_path / "sheet.jsonl").read_bytes()).splitlines()

    assert len(alone := scored("1")) == 4000
    assert scored("2") == alone


def test_the_version_is_printed():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"ohae {ohae.__version__}\n"
