from ohae.corpora.keywords import KeywordLists, KeywordSettings
from ohae.corpora.records import Record
from ohae.corpora.review.verdicts import Verdict
from ohae.corpora.sets.augmentation import AugmentSettings, review_pool
from ohae.corpora.sets.harmless import SetSettings, draw_posts, draw_set, draw_unseen_set
from ohae.text.keywords import Exceptions, KeywordMatcher

MATCHER = KeywordMatcher(["여성", "난민", "무슬림"], {})
SLOTS = {"people": {"keywords": ["난민"], "replaces": ["친구"]}}
SETTINGS = SetSettings(most=3, least=2, shortest=5, longest=30, seed=0, substitute_in=["chat"], slots=SLOTS)
HARMLESS = Verdict("harmless", "model")


def sentences(template, count, document=str):
    return [Record("source", document(i), template.format(i)) for i in range(count)]


def drawn(records, verdicts=None, domain="news"):
    return draw_set(domain, records, MATCHER, verdicts or {}, SETTINGS)


def ids(found):
    return {record.id for record in found.records}


def test_a_keyword_gets_at_most_its_share_and_gaps_are_reported():
    found = drawn(
        [*sentences("여성 {}명이 왔다", 9), *sentences("난민 {}명이 왔다", 1), *sentences("난민" * 20 + "{}", 4)]
    )
    assert [record.text[slice(*record.tags["span"])] for record in found.records] == ["여성"] * 3 + ["난민"]
    assert (found.short, found.uncovered, found.counts()["unreviewed"]) == (["난민"], ["무슬림"], 4)


def test_a_rejected_sentence_is_replaced_by_the_next_draw():
    records = sentences("여성 {}명이 왔다", 9)
    rejected, *others = ids(drawn(records))
    again = drawn(records, {rejected: Verdict("hateful", "person")})
    assert len(again.records) == 3
    assert ids(again) - {rejected} == ids(again) > set(others)
    assert again.counts()["rejected"] == {"hateful": 1, "broken": 0}


def test_a_keyword_with_many_rejected_sentences_takes_no_unread_one():
    records = sentences("여성 {}명이 왔다", 9)
    verdicts = {record.id: Verdict("hateful", "model") for record in records[:3]} | {records[3].id: HARMLESS}
    assert ids(drawn(records, verdicts)) == {records[3].id}


def test_a_noun_that_holds_a_keyword_stands_for_it():
    slots = {"people": {"keywords": ["여성학자"], "replaces": ["친구"]}}
    matcher = KeywordMatcher(["여성"], {"여성": Exceptions(include=["여성학자"])})
    settings = SetSettings(**dict(SETTINGS) | {"slots": slots})
    [record] = draw_set("chat", sentences("친구가 {}시에 왔다", 1), matcher, {}, settings).records
    assert (record.text, record.tags["keyword"]) == ("여성학자가 0시에 왔다", "여성")


def test_reviewed_sentences_stay_when_the_corpus_grows():
    reviewed = dict.fromkeys(ids(drawn(sentences("여성 {}명이 왔다", 4))), HARMLESS)
    grown = sentences("여성 {}명이 왔다", 200)
    assert ids(drawn(grown, reviewed)) == set(reviewed) != ids(drawn(grown))
    assert drawn(grown, reviewed).counts()["unreviewed"] == 0


def test_every_document_gives_one_sentence_before_any_gives_two():
    found = drawn(sentences("여성 {}명이 왔다", 40, lambda i: str(min(i, 2))))
    assert sorted(record.document for record in found.records) == ["0", "1", "2"]


def test_substitution_only_tops_up_is_marked_and_repairs_the_particle():
    records = [
        *sentences("난민 {}명이 왔다", 1),
        *sentences("친구가 {}시에 온다", 5),
        *sentences("여자친구가 {}시에 온다", 50),
    ]
    assert len(drawn(records).records) == 1
    by_origin = {record.tags["origin"]: record.text for record in drawn(records, domain="chat").records}
    assert by_origin["natural"] == "난민 0명이 왔다"
    assert by_origin["substituted"].startswith("난민이 ")
    assert drawn(records, domain="chat").counts()["substituted"] == 1


def test_an_unseen_keyword_is_in_no_list_and_its_set_holds_no_targeted_keyword():
    pmi = {"use": "computed", "smoothing": 1, "top": 2, "derogatory": []}
    settings = KeywordSettings(identity=["여성"], unseen=["베트남"], pmi=pmi, exceptions={})
    keywords = KeywordLists.of(settings, ["베트남", "난민"], [Record("mine", "1", "베트남")])
    assert keywords.lists == {"identity": ["여성"], "pmi": ["난민"], "mine": []}
    records = [
        *sentences("베트남 여성 {}명이 왔다", 9),
        *sentences("베트남 국수 {}그릇", 9),
        *sentences("국수 {}그릇이다", 9),
    ]
    found = draw_unseen_set(records, keywords, {}, SETTINGS.model_copy(update={"most_unseen": 7}))
    assert [record.text[:6] for record in found.records] == ["베트남 국수"] * 7


def test_posts_are_the_named_corpora_less_whatever_a_label_counts_against():
    rows = [
        Record("kote", "a", "여성 한 명이 왔다"),
        Record("kote", "b", "여성 두 명이 왔다").labelled(toxic=False),
        Record("kote", "c", "여성 세 명이 왔다").labelled(toxic=False, sexual=True),
        Record("other", "d", "여성 네 명이 왔다"),
    ]
    found = draw_posts(rows, MATCHER, {}, SETTINGS.model_copy(update={"posts_from": ("kote",)}))
    assert ids(found) == {row.id for row in rows[:2]}


def test_a_review_augments_unless_its_grade_is_against_it_or_in_doubt():
    rows = [Record("nsmc", grade, f"예시 감상평 {grade}").graded(grade) for grade in ("00", "30", "60", "00p")]
    rows += [Record("nsmc", "unread", "예시 감상평"), Record("kote", "comment", "예시 댓글")]
    pool = review_pool(rows, AugmentSettings(pools={}, reviews_from=["nsmc"], seed=0))
    assert [(row.document, row.tags) for row in pool] == [("00", {"pool": "ugt"}), ("unread", {"pool": "ugt"})]
