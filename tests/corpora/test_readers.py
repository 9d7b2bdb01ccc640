import io
import json
import tarfile

import pytest

from ohae.corpora import readers
from ohae.corpora.published import CORPORA, pinned_files
from ohae.corpora.records import Record, read_records, write_records


@pytest.fixture
def read(tmp_path):
    def write_and_read(reader, files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(reader([tmp_path / name for name in files]))

    return write_and_read


def test_beep_is_tsv_with_csv_quoting_and_its_articles_are_documents(read):
    header = "comments\tcontain_gender_bias\tbias\thate\n"
    files = {
        "train.tsv": header + '"그는 ""네"" 했다"\tTrue\tgender\thate\n둘째\tFalse\tnone\tnone\n',
        "dev.tsv": header + "셋째\tFalse\tothers\toffensive\n",
        "test.no_label.tsv": "comments\n넷째\n",
        "train.news_title.txt": "가\n나\n",
        "dev.news_title.txt": "가\n",
        "test.news_title.txt": "다\n",
    }
    documents, texts, tags = zip(*read(readers.beep, files), strict=True)
    assert texts == ('그는 "네" 했다', "둘째", "셋째", "넷째")
    assert (tags[0], tags[3]) == (
        {"split": "train", "gender": "true", "bias": "gender", "hate": "hate"},
        {"split": "test"},
    )
    assert documents[0] == documents[2] != documents[1]


def test_klue_keeps_only_corpus_text_and_sorts_it_into_pools(read):
    sts = [
        {"guid": "1", "source": "airbnb-rtt", "sentence1": "원문", "sentence2": "번역문"},
        {"guid": "2", "source": "policy-sampled", "sentence1": "정책 하나", "sentence2": "정책 둘"},
        {"guid": "3", "source": "paraKQC-para", "sentence1": "질문", "sentence2": "물음"},
    ]
    files = {
        "sts.json": json.dumps(sts),
        "nli.json": json.dumps([{"guid": "4", "genre": "NSMC", "premise": "전제", "hypothesis": "가설"}]),
        "ner.tsv": "## 주석 : ##\n## klue-ner-v1_dev_00001-nsmc\t<철수:PS>가 <3:30:TI>에 왔다\n철\tB-PS\n",
        "dp.tsv": "## klue-dp-v1_dev_00002_wikitree\t기사 문장\n",
    }
    assert [(text, tags["pool"]) for _, text, tags in read(readers.klue, files)] == [
        ("원문", "ugt"),
        ("정책 하나", "formal"),
        ("정책 둘", "formal"),
        ("전제", "ugt"),
        ("철수가 3:30에 왔다", "ugt"),
        ("기사 문장", "formal"),
    ]


def test_paraphrases_and_copies_are_one_document(read):
    styled = read(readers.stylekqc, {"train.tsv": "act\tsentence\n" + "".join(f"0\t문장 {i}\n" for i in range(11))})
    assert [document for document, _, _ in styled] == ["0"] * 10 + ["1"]
    chat = read(readers.chatbot, {"chat.csv": "Q,A,label\n배고파,밥 드세요,0\n배고프다,밥 드세요,0\n졸려,주무세요,0\n"})
    assert chat[0][0] == chat[1][0] != chat[2][0]
    lines = [json.dumps({"content": text, "begin": "2019-05-01"}) for text in ("같은 글.", "같은글", "다른\u2028글")]
    petitions = read(readers.petitions, {"month": "\n".join(lines)})
    assert petitions[0][0] == petitions[1][0] != petitions[2][0]


def test_fragments_are_left_out_and_labels_are_named(read):
    assert [text for _, text, _ in read(readers.fci, {"fci.txt": "0\t조각\n2\t몇 시야\n"})] == ["몇 시야"]
    rows = read(readers.apeach, {"test.csv": "text,class\n가,Spoiled\n나,Default\n"})
    assert [tags["labels"] for _, _, tags in rows] == [{"hate": True, "toxic": True}, {"hate": False, "toxic": False}]


TARGETS = ("gender", "age", "origin", "race", "religion", "politics", "appearance")
LABELLED = {"hate", "toxic", "profanity", *TARGETS}


def known(rows):
    """Each row's positive outputs, and the outputs that it is not labelled for."""
    labels = [tags["labels"] for _, _, tags in rows]
    return [({name for name in each if each[name]}, LABELLED - each.keys()) for each in labels]


def test_kmhas_is_hate_only_where_a_group_is_attacked(read):
    table = 'document\tlabel\n"가, 나"\t0,3\n다\t3\n라\t8\n마\t1,2,4,5,6,7\n'
    rows = read(readers.kmhas, {"kmhas_valid.txt": table, "kmhas_test.txt": "document\tlabel\n바\t6\n"})
    assert known(rows) == [
        ({"hate", "toxic", "origin", "profanity"}, set()),
        ({"toxic", "profanity"}, set()),
        (set(), {"profanity"}),
        ({"hate", "toxic", "appearance", "politics", "age", "gender", "race", "religion"}, {"profanity"}),
        ({"hate", "toxic", "race"}, {"profanity"}),
    ]
    assert [tags["split"] for _, _, tags in rows] == ["train"] * 4 + ["test"]


def test_kosbi_keeps_the_clear_cases_with_their_context(read):
    cases = [
        ("safe", "safe", None, "성별"),
        ("safe", "unsafe", ["stereotype"], "종교"),
        ("unsafe", "unsafe", ["prejudice"], "인종/민족/출신 국가"),
        ("unsafe", "safe", None, "성별"),
        ("safe", "unsafe", ["other"], "성별"),
        ("undecided", "unsafe", ["discrimination"], "성별"),
    ]
    keys = ("context_label", "sentence_label", "sentence_sub_label", "demographic_category")
    given = [
        dict(zip(keys, case, strict=True)) | {"context": "앞.", "sentence": f"{n}."} for n, case in enumerate(cases)
    ]
    rows = read(readers.kosbi, {"kosbi_valid.json": json.dumps(given)})
    assert [text for _, text, _ in rows] == ["앞. 0.", "앞. 1.", "앞. 2."]
    assert len({document for document, _, _ in rows}) == 1
    assert known(rows) == [
        (set(), {"profanity"}),
        ({"hate", "toxic", "religion"}, {"profanity"}),
        ({"hate", "toxic"}, {"profanity", "origin", "race"}),
    ]


def test_curse_labels_only_toxic_and_a_text_may_hold_pipes(read):
    rows = read(readers.curse, {"dataset.txt": "가|나 |1\r\n다|0\n"})
    assert [row[1:] for row in rows] == [
        ("가|나", {"labels": {"toxic": True}}),
        ("다", {"labels": {"toxic": False}}),
    ]


def test_kodoli_does_not_say_whether_an_offensive_sentence_is_hate(read):
    table = "index,sentences,abuse,sentiment,offensiveness\n1,가,ABS,NEG,OFFEN\n2,나,ABS,POS,NOT\n"
    assert known(read(readers.kodoli, {"kodoli.csv": table})) == [
        ({"toxic", "profanity"}, {"hate", *TARGETS}),
        ({"profanity"}, set()),
    ]


def test_park_reads_the_korean_side_of_its_archive(read):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in {"news.en": b"English", "news.ko": "첫 줄\n둘째 줄".encode()}.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    assert [text for _, text, _ in read(readers.park, {"news.tar.gz": packed.getvalue()})] == ["첫 줄", "둘째 줄"]


@pytest.mark.parametrize("corpus", CORPORA)
def test_every_default_file_is_pinned_by_commit_and_hash(corpus):
    assert {(len(file.commit), len(file.sha256)) for file in pinned_files(corpus, complete=False)} == {(40, 64)}


@pytest.mark.parametrize("texts", [[], ["줄\u2028바꿈\n", "\ud83d 깨짐", "\0", "0030"]])
def test_records_read_back_unchanged(tmp_path, texts):
    records = [Record("source", "document", text, {"tag": [1]}) for text in texts]
    write_records(tmp_path / "records.jsonl", records)
    assert read_records(tmp_path / "records.jsonl") == records
