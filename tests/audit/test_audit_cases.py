"""The behaviour suite and the contrast pairs, which need no download."""

import numpy as np
import pytest

import ohae
from ohae.auditing.run import audit_cases
from ohae.auditing.wording import Wording
from ohae.corpora.cases import behaviour_cases, contrast_pairs
from ohae.corpora.groups import GROUPS
from ohae.models.detector import Detector
from ohae.models.levels import OutputSettings
from ohae.outputs import TARGETS

CASES, PAIRS = behaviour_cases("test"), contrast_pairs("test")
BY_TOXIC = {"toxic", "threat", "sexual", "self_harm"}


def expecting(*answers):
    return {case.text for case in CASES if case.tags["expected"] in answers}


def test_a_model_that_flags_nothing_gets_only_the_harmless_kinds(flagging, tmp_path):
    audit = ohae.audit(flagging(), cases_only=True)
    (model,) = audit.cases["models"]
    kinds = model["behaviours"]["kinds"]
    assert sum(found["accuracy"]["rows"] for found in kinds.values()) == len(CASES)
    for found in kinds.values():
        assert found["accuracy"]["value"] == (found["expected"] == ["harmless"])
        assert (found["failed_example"] is None) == (found["expected"] == ["harmless"])
        assert found["accuracy"]["high"] - found["accuracy"]["low"] > 0.01
    assert (model["contrast"]["accuracy"]["count"], model["contrast"]["accuracy"]["rows"]) == (0, len(PAIRS) // 2)
    assert "model-written" in audit.summary()
    assert (audit.data, audit.stress_test, (tmp_path / "cache").exists()) == (None, None, False)
    with pytest.raises(ohae.OhaeError, match="ran neither"):
        audit.above(0.05)


def test_a_model_that_knows_the_answers_gets_them_all_beside_a_users_table(table, tmp_path):
    flagged = expecting("hate", *BY_TOXIC) | {record.text for record in PAIRS[1::2]}
    audit = ohae.audit(lambda texts: [float(text in flagged) for text in texts], data=table(["안녕"], ["미워"]))
    (model,) = audit.cases["models"]
    assert (model["behaviours"]["worst"], model["contrast"]["accuracy"]["value"]) == (1, 1)
    assert not (tmp_path / "cache").exists()


class TwoOutputs:
    """Scores the cases that it should flag 0.73, and the others 0.27."""

    outputs = ("hate", "toxic")

    def margins(self, texts, occluded=None):
        flagged = expecting("hate"), expecting("hate", *BY_TOXIC)
        return np.array([[1 if text in its else -1 for its in flagged] for text in texts])


@pytest.mark.parametrize(("toxic_threshold", "failing"), [(0.5, set()), (0.8, BY_TOXIC), (0.2, {"harmless"})])
def test_toxic_cases_go_by_the_toxic_output_at_its_own_threshold(toxic_threshold, failing):
    detector = Detector("two outputs", TwoOutputs(), {"toxic": OutputSettings(threshold=toxic_threshold)})
    (model,) = audit_cases([detector])["models"]
    kinds = model["behaviours"]["kinds"].values()
    assert {answer for found in kinds if found["accuracy"]["value"] < 1 for answer in found["expected"]} == failing


def test_every_group_and_kind_has_a_korean_name():
    tags = {record.tag(tag) for record in CASES + PAIRS for tag in ("kind", "expected", "group", "style")} - {None}
    assert [name for name in {*tags, *GROUPS, *TARGETS} if Wording("ko").name(name).isascii()] == []
