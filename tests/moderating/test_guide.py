"""Runs docs/moderating.md from top to bottom, playing the moderator wherever it writes a sheet."""

import csv
import re
from pathlib import Path

from openpyxl import load_workbook

import ohae
from support.toys import harmless_comments

GUIDE = (Path(__file__).parents[2] / "docs/moderating.md").read_text(encoding="utf-8")
NEW_SLUR = "뿌꾸족"


def export_comments():
    texts = harmless_comments(400)
    texts += [f"{text} {word}" for word in ("꺼져", NEW_SLUR) for text in harmless_comments(30, seed=word)]
    with Path("comments.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "댓글"), *enumerate(texts)])


def fill_in_verdicts(path):
    workbook = load_workbook(path)
    header, *rows = workbook.active.rows
    text, verdict = ([cell.value for cell in header].index(name) for name in ("댓글", "판정"))
    for row in rows:
        row[verdict].value = "혐오" if re.search(f"꺼져|{NEW_SLUR}", row[text].value) else "정상"
    workbook.save(path)


def test_the_guide_leads_from_an_export_to_a_corrected_model(run):
    export_comments()
    for language, block in re.findall(r"```(sh|python)\n(.*?)```", GUIDE, re.DOTALL):
        if language == "python":
            exec(block, {})
            continue
        for line in block.replace("\\\n", "").splitlines():
            piped, command = re.fullmatch(r"(?:echo '(.*)' \| )?ohae (.*)", line).groups()
            run(command, input=piped)
            for sheet in re.findall(r"(?:--output|--to-label) (\S+\.xlsx)", command):
                fill_in_verdicts(sheet)

    attack = f"오늘 우리 동네 {NEW_SLUR}"
    assert [ohae.load(model).predict(attack)[0].label for model in (None, "site-2")] == ["not_hate", "hate"]
