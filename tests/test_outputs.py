import pytest

from ohae.outputs import OUTPUTS, TARGETS, labels_from, may_hide, parents_among, protocol_names, with_implied


@pytest.mark.parametrize(
    ("label", "present", "in_doubt"),
    [
        ("00", set(), set()),
        ("30p", {"profanity"}, {"toxic"}),
        ("80vs", {"toxic", "severe", "threat", "self_harm"}, set()),
        ("64x", {"toxic", "sexual"}, {"hate", *TARGETS}),
        ("75qd", {"toxic", "hate", "orientation", "disability"}, set()),
    ],
)
def test_a_label_of_the_guide_gives_its_outputs(label, present, in_doubt):
    labels = labels_from(label)
    assert ({name for name in labels if labels[name]}, OUTPUTS.keys() - labels.keys()) == (present, in_doubt)


def test_an_output_implies_its_ancestors_and_its_absence_that_of_its_descendants():
    assert with_implied({"race": True, "spam": True}) == dict.fromkeys(["race", "hate", "toxic", "spam"], True)
    assert with_implied({"toxic": False}) == dict.fromkeys(["toxic", "severe", "threat", "hate", *TARGETS], False)
    assert with_implied({"hate": True, "toxic": False})["toxic"] is False


def test_a_parent_that_the_model_lacks_is_skipped_and_parents_come_first():
    assert parents_among(["age", "toxic", "spam"]) == {"age": "toxic"}
    assert list(parents_among(["age", "hate", "toxic"]).items()) == [("hate", "toxic"), ("age", "hate")]


def test_a_protocol_s_name_needs_all_its_outputs_and_only_severe_falls_back():
    assert protocol_names(OUTPUTS)["hate/threatening"] == ("hate", "threat")
    assert protocol_names(["hate"]) == {"IDENTITY_ATTACK": ("hate",), "hate": ("hate",)}
    assert protocol_names(["toxic"]) == dict.fromkeys(
        ["TOXICITY", "INSULT", "harassment", "SEVERE_TOXICITY"], ("toxic",)
    )


def test_only_self_harm_never_hides():
    assert [name for name in [*OUTPUTS, "spam"] if not may_hide(name)] == ["self_harm"]
