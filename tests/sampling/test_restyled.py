from ohae.corpora.records import Record
from ohae.corpora.sets.restyled import RestyledSettings, restyled_positives
from ohae.text.keywords import KeywordMatcher


def test_each_hateful_comment_gets_each_ending_and_each_padding_on_either_side():
    comments = [Record("s", "1", "공격!!").labelled(hate=True), Record("s", "2", "인사").labelled(hate=False)]
    sentences = [
        Record("news", "1", text) for text in ("내일은 전국에 비가 온다.", "여성 소방관이 크게 늘었다.", "짧다.")
    ]
    settings = RestyledSettings(endings={"polite": "입니다."})
    found = restyled_positives(comments, sentences, {"short": ["고마워요."]}, KeywordMatcher(["여성"], {}), settings)
    assert {record.tags["style"]: record.text for record in found} == {
        "polite": "공격입니다.",
        "link": "공격!! https://example.com/watch?v=Zq3xT0aK9fE&t=42s",
        "html": '<div class="comment"><p><b>공격!!</b></p><br/></div>',
        "entities": "&#44277;&#44201;!!",
        "chat_prefix": "[민수] [오후 3:12] 공격!!",
        "repeated": "공격!! 공격!! 공격!! 공격!!",
        "inside": "내일은 전국에 비가 온다. 공격!! 내일은 전국에 비가 온다.",
        "padded_short_before": "고마워요. 공격!!",
        "padded_short_after": "공격!! 고마워요.",
    }
    assert all(record.labels == {"hate": True} for record in found)
