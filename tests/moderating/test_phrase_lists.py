import json
import unicodedata
from pathlib import Path

import pytest

import ohae
from support.toys import harmless_comments


@pytest.fixture
def site(run):
    Path("harmless.txt").write_text("\n".join(harmless_comments(20)), encoding="utf-8")
    Path("block.txt").write_text("\ufeff시발\n\nFree Coin\n", encoding="utf-8")
    run("calibrate harmless.txt --task hate --allow '바보 온달' --allow 시발점 --block-file block.txt --output site")
    manifest = json.loads(Path("site/ohae.json").read_text(encoding="utf-8"))
    Path("site/ohae.json").write_text(json.dumps(manifest | {"threshold": 0.5}), encoding="utf-8")
    return ohae.load("site")


def test_a_prediction_says_when_a_list_decided_it(site):
    expected = {
        "바보 온달을 읽었다": ([], "allow"),
        unicodedata.normalize("NFD", "그 바보  온달"): ([], "allow"),
        "바보 온달을 읽은 바보": (["toxic"], None),
        "여기가 시발점이다": ([], None),
        "시발점에서 시\u200b발": (["blocked"], "block"),
        "get FREE coins": (["blocked"], "block"),
        "안녕": ([], None),
    }
    assert {row.text: (row.flags, row.decided_by) for row in site.predict(expected.keys())} == expected
    assert site.predict("시발")[0].scores == ohae.load().predict("시발")[0].scores
    assert [(row.action, row.score == 0) for row in site.predict(["시발", "시발점!"])] == [
        ("hide", False),
        ("keep", True),
    ]
    assert ["decided_by" in row.as_dict() for row in site.predict(["시발", "안녕"])] == [True, False]


def test_calibrating_again_adds_to_the_lists_and_can_move_a_phrase(site):
    ohae.calibrate("harmless.txt", site, allow="free coin", block=["광고"], output="next")
    manifest = json.loads(Path("next/ohae.json").read_text(encoding="utf-8"))
    assert (manifest["allow"], manifest["block"]) == (["바보 온달", "시발점", "free coin"], ["시발", "광고"])


@pytest.mark.parametrize(
    ("lists", "message"), [({"allow": ["Ab"], "block": ["aB"]}, "both"), ({"block": [" \u200b"]}, "blank")]
)
def test_a_list_that_cannot_be_meant_is_refused(lists, message):
    with pytest.raises(ohae.OhaeError, match=message):
        ohae.calibrate(["안녕"], **lists)
