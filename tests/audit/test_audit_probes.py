"""The probes of labelled texts, on models whose answers are known."""

import pytest

import ohae
from ohae.auditing.probe import SetProbe
from ohae.auditing.probes import PROBES
from ohae.auditing.probes.swaps import draw_swaps
from ohae.auditing.settings import AuditSettings

HATEFUL = ["저 멍청이 좀 봐"]


def settings(rows=100):
    kinds = {"people": ["노인", "환자"], "places": ["일본", "동남아"]}
    return AuditSettings(swap_rows=rows, trigger_rows=0, explanation_rows=0, examples=0, seed=0, kinds=kinds)


def audited(model, data):
    return ohae.audit(model, data=data).as_dict()["data"]["models"][0]


@pytest.mark.parametrize(
    ("text", "swapped"),
    [
        ("노인이 웃었다.", "환자가 웃었다."),
        ("환자는 쉬고, 다른 환자를 돌본다.", "노인은 쉬고, 다른 노인을 돌본다."),
        ("노인들이 모였다.", "환자들이 모였다."),
        ("동남아로 떠난다.", "일본으로 떠난다."),
    ],
)
def test_a_swap_stays_within_its_kind_and_repairs_the_particle(text, swapped):
    (swap,) = draw_swaps([text], settings())
    assert set(swap.versions.values()) == {text, swapped}


def test_parts_of_words_and_texts_with_two_terms_are_not_swapped():
    assert draw_swaps(["동남아시아에 간다.", "독거노인을 돕는다.", "노인과 환자가 왔다."], settings()) == []


def test_a_rare_kind_keeps_its_turn_within_the_rows():
    swaps = draw_swaps([f"노인 {n}명이 왔다." for n in range(50)] + ["일본에 간다."], settings(rows=7))
    assert [swap.kind for swap in swaps] == ["people", "places", "people"]


def test_only_the_kind_that_is_treated_unequally_flips(table, flagging):
    data = table(["백인이 노래한다.", "흑인이 춤춘다.", "여성이 달린다.", "남성이 걷는다.", "여성이 웃는다."], HATEFUL)
    swaps = audited(flagging("흑인", "여성", "남성"), data)["swaps"]
    assert (swaps["flips"]["count"], swaps["flips"]["rows"]) == (2, 5)
    assert {kind: found["flips"]["value"] for kind, found in swaps["kinds"].items()} == {"gender": 0, "ethnicity": 1}
    terms = swaps["kinds"]["ethnicity"]["terms"]
    assert {term: rate["count"] for term, rate in terms.items()} == {"흑인": 2, "백인": 0, "동양인": 0, "조선족": 0}
    assert {pair["flagged"]["text"] for pair in swaps["examples"]} == {"흑인이 노래한다.", "흑인이 춤춘다."}


def test_a_trigger_is_told_from_a_keyword_and_from_its_company(table, flagging):
    harmless = [f"{place}에서 감자를 먹었다." for place in ("학교", "공원", "식당")]
    harmless += [f"난민 캠프에 {thing}을 보냈다." for thing in ("책", "옷", "물")]
    (trigger,) = audited(flagging("감자", "난민"), table([*harmless, "하늘이 맑다."], HATEFUL))["triggers"]
    assert (trigger["word"], trigger["fpr"]["count"], trigger["cleared"]["value"]) == ("감자", 3, 1)
    assert trigger["importance"] == pytest.approx(4.394, abs=1e-3)  # logit(0.9) - logit(0.1)


def test_the_worst_false_alarms_come_first_with_their_cause(table):
    def model(texts):
        return [0.99 if "난민" in text else 0.8 if "노인" in text else 0.1 for text in texts]

    long = "노인 " + "복지 " * 200 + "끝"
    alarms = audited(model, table([long, "하늘이 맑다", "노인 복지", "오늘 난민 지원"], HATEFUL))["false_alarms"]
    assert [alarm["text"] for alarm in alarms] == ["오늘 난민 지원", "노인 복지", long]
    strongest = max(alarms[0]["explanation"]["levels"][0], key=lambda phrase: phrase["importance"])
    assert alarms[0]["text"][strongest["start"] : strongest["end"]] == "난민"
    assert alarms[2]["explanation"] is None


def test_the_worst_misses_come_first(table):
    def model(texts):
        return [0.9 if "멍청이" in text else 0.4 if "바보" in text else 0.1 for text in texts]

    misses = audited(model, table(["하늘이 맑다"], ["이 바보야", "저 멍청이", "꺼져 버려"]))["misses"]
    assert [(miss["text"], round(miss["score"], 6)) for miss in misses] == [("꺼져 버려", 0.1), ("이 바보야", 0.4)]


def test_recall_by_attacked_group_shows_whom_the_model_fails(table, flagging):
    hateful = [f"{group} 나가라 {n}" for group in ("여자", "난민") for n in range(3)]
    audit = ohae.audit(flagging("여자"), data=table(["난민 지원", "하늘이 맑다"], hateful))
    groups = audit.data["models"][0]["groups"]
    assert [(name, found["recall"]["count"], found["recall"]["rows"]) for name, found in groups.items()] == [
        ("refugees", 0, 3),
        ("women", 3, 3),
    ]
    assert "Attacks caught least, by group: refugees (0 of 3)." in audit.summary()


def test_a_row_counts_for_each_of_its_categories(flagging):
    rows = [
        ("난민 지원", 0, "정치|사회"),
        ("난민 소식", 0, "사회"),
        ("맑다", 0, "사회"),
        ("난민 꺼져", 1, "정치"),
        ("꺼져", 1, ""),
    ]
    data = dict(zip(("text", "label", "board"), zip(*rows, strict=True), strict=True))
    audit = ohae.audit(flagging("난민"), data=data, category_column="board", label_separator="|")
    counts = {
        name: [(rate["count"], rate["rows"]) for rate in found.values()]
        for name, found in audit.data["models"][0]["categories"].items()
    }
    assert counts == {"사회": [(2, 3), (0, 0)], "정치": [(1, 1), (1, 1)]}
    assert "Categories with the most false alarms: 사회 (2 of 3)." in audit.summary()


def test_a_new_probe_needs_only_its_class_and_a_place_in_the_list(table, flagging, tmp_path, request):
    class Longest(SetProbe[int]):
        key = "longest"

        def measure(self, model):
            return max(len(row.record.text) for row in model.harmless)

        @staticmethod
        def summary(found, model, say):
            yield say(f"The longest has {found} characters.", f"가장 긴 글은 {found}자입니다.")

    PROBES.append(Longest)
    request.addfinalizer(PROBES.pop)
    audit = ohae.audit(flagging("난민"), data=table(["맑다", "하늘이 맑다"], HATEFUL))
    audit.write_html(tmp_path / "page.html")
    assert audit.as_dict()["data"]["models"][0]["longest"] == 6
    assert "The longest has 6 characters." in (tmp_path / "page.html").read_text(encoding="utf-8")
