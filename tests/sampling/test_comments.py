import pytest

from ohae.corpora.records import Record
from ohae.corpora.splits.comments import CommentSettings, split_comments, with_output_labels
from ohae.errors import OhaeError

LABELS = [("none", "none"), ("none", "offensive"), ("gender", "hate"), ("others", "offensive")]


def settings(**changes):
    usual = {"mapping": "targeted", "own_mapping": None, "select_on": "valid", "valid_share": 0.1, "dev_share": 0.2}
    return CommentSettings(**usual | changes, seed=0)


def beep(split, count):
    return [
        Record("beep", "article", f"{split} {i} {bias} {hate}", {"split": split, "bias": bias, "hate": hate})
        for i in range(count)
        for bias, hate in LABELS
    ]


def own(count, document=str):
    return [Record("ours", document(i), f"댓글 {i}").labelled(hate=bool(i % 2)) for i in range(count)]


def placed(comments):
    return {record.text: split for split, records in comments.splits.items() for record in records}


@pytest.mark.parametrize(
    ("bias", "hate", "targeted", "toxic"),
    [
        ("none", "none", "not_hate", "not_hate"),
        ("gender", "none", "not_hate", "not_hate"),
        ("none", "hate", "not_hate", "hate"),
        ("others", "offensive", "hate", "hate"),
    ],
)
def test_the_mappings(bias, hate, targeted, toxic):
    record = Record("beep", "article", "글", {"bias": bias, "hate": hate})
    labels = [with_output_labels(record, mapping).labels for mapping in ("targeted", "toxic")]
    assert [each["hate"] for each in labels] == [targeted == "hate", toxic == "hate"]
    assert [each["toxic"] for each in labels] == [hate != "none"] * 2


def test_valid_is_a_stratified_tenth_of_train():
    counts = split_comments(beep("train", 50) + beep("dev", 3), settings()).class_counts()
    assert counts["bias"]["valid"] == {"none": 10, "gender": 5, "others": 5}
    assert counts["binary"]["train"] == {"not_hate": 90, "hate": 90}


def test_selecting_on_dev_trains_on_all_of_train():
    splits = split_comments(beep("train", 50) + beep("dev", 3), settings(select_on="dev")).splits
    assert len(splits["train"]) == 200
    assert splits["valid"] == splits["dev"]


def test_a_users_authors_stay_together_and_new_rows_move_no_old_one():
    fewer, more = (placed(split_comments(own(n, lambda i: str(i // 4)), settings())) for n in (400, 600))
    assert fewer.items() <= more.items()
    assert all(more[f"댓글 {i}"] == more[f"댓글 {i // 4 * 4}"] for i in range(600))
    assert list(more.values()).count("dev") == pytest.approx(120, abs=40)


def test_duplicates_are_counted_and_keep_their_commonest_label():
    copies = [Record("ours", "0", text).labelled(hate=True) for text in ("댓글0!", "댓글 0.")]
    from_dev = Record("ours", "1", beep("dev", 1)[0].text).labelled(hate=True)
    comments = split_comments([*beep("train", 50), *beep("dev", 1), *own(200), *copies, from_dev], settings())
    assert comments.duplicates == {"left_out": 3, "conflicting_texts": 1, "held_out_elsewhere": 0}
    [kept] = [r for records in comments.splits.values() for r in records if (r.source, r.document) == ("ours", "0")]
    assert kept.labels["hate"]


def test_a_split_without_a_class_is_an_error():
    with pytest.raises(OhaeError, match="split of ours has no row whose binary label is"):
        split_comments(own(4), settings())


def test_training_loses_the_texts_that_another_corpus_reports_on():
    records = beep("train", 50) + beep("dev", 3)
    first, *others = split_comments(records, settings()).splits["train"]
    comments = split_comments(records, settings(), [Record("kmhas", "1", f"{first.text}!")])
    assert (comments.splits["train"], comments.duplicates["held_out_elsewhere"]) == (others, 1)
