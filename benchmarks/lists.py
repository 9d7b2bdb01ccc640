"""What a policy with ten thousand blocked phrases costs beside plain scoring, alone and with two patterns."""

import random
from functools import partial
from pathlib import Path
from statistics import fmean
from string import ascii_lowercase, digits
from tempfile import TemporaryDirectory

import ohae
from benchmarks.harness import Result, Score, compared, scoring_rates, seconds
from benchmarks.project import comments, made, packaged, rounds_of
from ohae.pipeline import layout

PHRASES, ROWS = 10_000, 1000
POLICY = r"""
[phrases]
block.spam = [{ file = "phrases.txt" }]

[patterns]
allow = [{ pattern = '\d+시발' }]
block.spam = [{ file = "phrases.txt" }, { pattern = '01\d-?\d{4}-?\d{4}' }]
"""


def benchmark() -> Result:
    rounds = rounds_of(comments("train"), ROWS, 7)
    with TemporaryDirectory() as folder:
        Path(folder, "phrases.txt").write_text("\n".join(phrases_like(rounds[0])), encoding="utf-8")
        (policy := Path(folder, "policy.toml")).write_text(POLICY, encoding="utf-8")
        model = ohae.load(made(layout.PACKAGED), policy=policy)
    listed = model.on("phrases")
    first = seconds(partial(listed.predict, "안녕"))
    sides: dict[str, Score] = {name: model.on(name).predict for name in model.surfaces}
    rates = scoring_rates(sides | {"plain": packaged().predict}, rounds)
    return compared(rates["phrases"], rates["plain"], "rows") | {
        "ratio_with_patterns": rates["patterns"] / rates["plain"],
        "peer_is": "no peer, but our own scoring without lists",
        "first_call_seconds": first,
        "blocked_share": fmean("spam" in row.flags for row in listed.predict(rounds[1])),
    }


def phrases_like(texts: list[str]) -> list[str]:
    """Mostly of the texts' own syllables, so that some match. One in ten is Latin, and some have digits or marks."""
    draws, syllables = random.Random(0), [letter for text in texts for letter in text if "가" <= letter <= "힣"]

    def phrase() -> str:
        if draws.random() < 0.1:
            return "".join(draws.choices(ascii_lowercase + digits + "+", k=draws.randint(5, 9)))
        return "".join(draws.choices(syllables, k=draws.randint(3, 6)))

    return [phrase() for _ in range(PHRASES)]
