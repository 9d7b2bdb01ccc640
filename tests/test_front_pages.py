"""The docs say what is so: the first examples' output, the README's figures, and every link."""

import json
import re
from functools import reduce
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["README.md", "docs/start/quickstart.ko.md"])
def test_the_first_example_prints_its_stated_output(page, capsys):
    text = (ROOT / page).read_text(encoding="utf-8")
    code, stated = re.search(r"```python\n(.*?)```\s+```text\n(.*?)```", text, re.DOTALL).groups()
    exec(code, {})
    assert capsys.readouterr().out == stated


def test_the_readmes_table_equals_the_metrics():
    lines = (ROOT / "README.md").read_text(encoding="utf-8").splitlines()
    header, _, *rows = ([cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines if line.startswith("|"))
    assert len(rows) > 8
    for column, model in list(enumerate(header))[3:]:
        metrics = json.loads((ROOT / f"metrics/variants/{model}.json").read_bytes())
        stated = {row[2]: row[column] for row in rows if row[column]}
        assert stated == {key: f"{reduce(dict.get, key.split('.'), metrics):.3f}" for key in stated}


def test_every_link_leads_to_a_file_and_a_heading():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert broken == []
