import re
from pathlib import Path

import pytest

from ohae.corpora.scrape.pages import Article, Skipped
from ohae.corpora.scrape.settings import SavedPages
from ohae.corpora.scrape.sources import read_saved_pages
from ohae.errors import OhaeError
from ohae.text.cleaning import clean
from support.layouts import new_article, old_article

SAMPLE = Path(__file__).parents[2] / "data/sample/pages"


def read(folder, kind="naver", **settings):
    return dict(read_saved_pages(SavedPages(kind=kind, use="news", path=folder, **settings)))


def test_pages_are_read_in_order_without_what_a_browser_saves_beside_them(tmp_path):
    files = {
        "b.html": new_article("둘째 글"),
        "a/one.HTM": old_article("첫째 글", charset="euc-kr"),
        "b_files/frame.html": "<p>광고</p>",
        "._b.html": "",
        "notes.txt": "",
    }
    for name, html in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(html, encoding="utf-8")
    assert [(name, page.text) for name, page in read(tmp_path).items()] == [
        ("a/one.HTM", "첫째 글"),
        ("b.html", "둘째 글"),
    ]


def test_another_encoding_needs_its_setting(tmp_path):
    (tmp_path / "a.html").write_text("<main>오래된 글</main>", encoding="cp949")
    with pytest.raises(OhaeError, match=r"a\.html is not utf-8: set encoding"):
        read(tmp_path, "custom", body="main")
    assert read(tmp_path, "custom", body="main", encoding="cp949") == {"a.html": Article("오래된 글")}


def test_another_layout_names_the_file_and_selector(tmp_path):
    (tmp_path / "a.html").write_text(new_article("글"), encoding="utf-8")
    with pytest.raises(OhaeError, match=r"a\.html: .*div\.View_write"):
        read(tmp_path, "petitions")


def test_a_folder_without_pages_is_an_error(tmp_path):
    with pytest.raises(OhaeError, match="not a folder with"):
        read(tmp_path / "missing")


def test_the_sample_cleans_to_whole_sentences():
    pages = [*read(SAMPLE / "news").values(), *read(SAMPLE / "petition", "petitions").values()]
    articles = [page for page in pages if page is not Skipped.HIDDEN]
    assert (len(pages), len(articles)) == (16, 15)
    for article in articles:
        lines = clean(article.text).split("\n")
        assert len(lines) in (5, 6)
        assert all(re.fullmatch(r"[가-힣\d ]+\.", line) for line in lines)
