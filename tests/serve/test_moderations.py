"""OpenAI's protocol, through its own client."""

import openai
import pytest
from openai.types import ModerationCreateResponse

import ohae
from ohae.models.detector import open_detector
from support.serving import ALL_WEIGHTS, WordWeights, logistic


def moderate(server, given, key="any"):
    direct = openai.DefaultHttpxClient(trust_env=False, verify=False)
    with openai.OpenAI(base_url=f"{server.url}/v1", api_key=key, max_retries=0, http_client=direct) as client:
        reply = client.moderations.create(input=given, model="omni-moderation-latest")
    # The client builds its types without checking them.
    return ModerationCreateResponse.model_validate(reply.to_dict(), strict=True)


def scored(result):
    applied = result.category_applied_input_types.to_dict()
    return {name: value for name, value in result.category_scores.to_dict().items() if applied[name]}


def test_a_list_gets_a_result_for_each_text(served):
    reply = moderate(served, ["안녕", "멍청이", "몰아내자", "젠장"])
    assert (reply.id[:5], reply.model) == ("modr-", "toy")
    flags = [(result.flagged, result.categories.harassment, result.categories.hate) for result in reply.results]
    assert flags == [(False, False, False), (True, True, False), (True, True, True), (True, False, False)]
    assert scored(reply.results[2]) == pytest.approx({"harassment": logistic(5), "hate": logistic(6)})


def test_what_is_not_scored_is_zero_and_applies_to_nothing(served):
    hateful, empty = moderate(served, ["몰아내자", ""]).results
    rest = {name: value for name, value in hateful.category_scores.to_dict().items() if name not in scored(hateful)}
    assert (len(rest), set(rest.values())) == (11, {0})
    assert not any(hateful.categories.to_dict()[name] for name in rest)
    assert (empty.flagged, scored(empty)) == (False, {})


def test_a_model_with_only_hate_does_not_score_harassment_unless_it_is_mapped(serve):
    detector = open_detector(lambda texts: [0.75] * len(texts))
    [plain] = moderate(serve(detector), "안녕").results
    [mapped] = moderate(serve(detector, pairs=["harassment=hate"]), "안녕").results
    assert (scored(plain), plain.categories.harassment) == ({"hate": 0.75}, False)
    assert (scored(mapped), mapped.categories.harassment) == ({"hate": 0.75, "harassment": 0.75}, True)


def test_typed_parts_are_one_post(served):
    [result] = moderate(served, [{"type": "text", "text": "안녕"}, {"type": "text", "text": "멍청이"}]).results
    assert result.category_scores.harassment == pytest.approx(logistic(4))


def test_errors_are_the_clients_own(serve):
    server = serve(key="right", texts=2)
    with pytest.raises(openai.AuthenticationError) as wrong:
        moderate(server, "안녕", "wrong")
    with pytest.raises(openai.BadRequestError, match="Images are not scored"):
        moderate(server, [{"type": "image_url", "image_url": {"url": "data:image/png;base64,"}}], "right")
    with pytest.raises(openai.BadRequestError, match="empty"):
        moderate(server, [], "right")
    with pytest.raises(openai.APIStatusError, match="3 texts, over the limit of 2") as many:
        moderate(server, ["가", "나", "다"], "right")
    assert (wrong.value.code, many.value.status_code) == ("invalid_api_key", 413)


def test_each_category_has_its_outputs_and_a_sites_own_output_its_own_name(serve):
    server = serve(WordWeights(ALL_WEIGHTS).detector())
    texts = ["죽인다", "죽인다 몰아내자", "야한", "죽고 싶어요", "대출"]
    results = moderate(server, texts).results
    assert [{name for name, holds in each.categories.to_dict().items() if holds} for each in results] == [
        {"harassment", "harassment/threatening", "violence"},
        {"harassment", "harassment/threatening", "violence", "hate", "hate/threatening"},
        {"sexual"},
        {"self-harm", "self-harm/intent"},
        {"spam"},
    ]
    assert all(each.flagged for each in results)
    assert [scored(each)["hate/threatening"] for each in results[:2]] == pytest.approx([logistic(), logistic(6)])


@pytest.mark.parametrize("place", [0, 5118, 5119, 50_000, 99_999])
def test_an_insult_anywhere_in_a_very_long_text_is_found(served, place):
    filler = "가" * 100_000
    rude, calm = moderate(served, [f"{filler[:place]}몰아내자{filler[place:]}", filler]).results
    assert (rude.flagged, rude.category_scores.hate) == (True, pytest.approx(logistic(6)))
    assert not calm.flagged


def test_the_packaged_model_is_flagged_here_whenever_it_flags_anything(serve):
    texts = [
        "죽고 싶어요",
        "너 죽여버린다",
        "와 존나 맛있다",
        "씨발",
        "아 씨발 늦었다",
        "안녕하세요",
        "회의는 세 시입니다",
    ]
    results = moderate(serve(open_detector()), texts).results
    assert [each.flagged for each in results] == [bool(each.flags) for each in ohae.load().predict(texts)]
    assert [each.flagged for each in results] == [True] * 5 + [False] * 2
    assert (results[0].categories.self_harm, results[1].categories.violence) == (True, True)
