"""The example that opens the README and the Korean quick start prints what they say it does."""

import re
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/start/quickstart.ko.md"])
def test_the_first_example_prints_its_stated_output(page, capsys):
    text = (Path(__file__).parents[1] / page).read_text(encoding="utf-8")
    code, stated = re.search(r"```python\n(.*?)```\s+```text\n(.*?)```", text, re.DOTALL).groups()
    exec(code, {})
    assert capsys.readouterr().out == stated
