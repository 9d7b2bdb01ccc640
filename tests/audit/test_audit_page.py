"""The page, in a real browser."""

import os
import shutil

import pytest

import ohae

MARKUP = '난민 <img src=x onerror="window.ran=1"></script><b id=bold>굵게</b>'
HARMLESS = [f"난민 지원 {n}호" for n in range(9)] + [f"노인 복지 {n}호" for n in range(2)] + ["게이 합창단", MARKUP]
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("there is no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET, chromium_sandbox=not is_root)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    def model(texts):
        return [0.95 if "<img" in text else 0.9 if "난민" in text else 0.1 for text in texts]

    model.__name__ = "<i id=name>model</i>"
    data = {"text": [*HARMLESS, "난민 멍청이"], "label": [0] * len(HARMLESS) + [1]}
    path = tmp_path_factory.mktemp("page") / "audit.html"
    ohae.audit(model, data=data, keywords=["<u id=keyword>"], max_fpr=0.1).write_html(path)
    return path


@pytest.fixture
def opened(browser, written):
    """The page, with every address that it asked for and every error that it raised."""
    page, requests, errors = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    page.goto(written.as_uri())
    yield page, requests, errors
    page.close()


def test_no_request_leaves_the_page(opened):
    page, requests, errors = opened
    assert (requests, errors) == ([page.url], [])


def test_markup_in_a_text_stays_text(opened):
    page, _, _ = opened
    assert MARKUP in page.locator("#data-examples").inner_text()
    assert page.locator("#data h1").inner_text().startswith("<i id=name>model</i> flags 77% of your harmless comments")
    assert page.locator("img, #bold, #name, #keyword").count() == 0
    assert page.evaluate("window.ran") is None


def test_the_keyword_table_sorts_by_mouse_and_by_keyboard(opened):
    page, _, _ = opened
    table = page.locator("#data-keywords")
    keywords = table.locator("tbody th")
    table.get_by_role("button", name="Keyword").click()
    assert keywords.all_inner_texts() == ["게이", "난민", "노인"]
    table.get_by_role("button", name="Texts").press("Enter")
    assert keywords.all_inner_texts() == ["난민", "노인", "게이"]  # 10, 2 and 1: as numbers, not as text.
    page.keyboard.press("Space")
    assert keywords.all_inner_texts() == ["게이", "노인", "난민"]
    assert table.locator("[aria-sort=ascending]").all_inner_texts() == ["Texts"]


def test_the_curve_marks_the_threshold_where_its_rates_are(opened):
    page, _, _ = opened
    mark = page.locator("#data-curves .mark").first
    assert mark.get_attribute("transform") == f"translate(200.0 {160 - 160 * 10 / 13:.1f})"
    assert "Threshold 0.5" in mark.text_content()


@pytest.mark.parametrize(("drawn", "where"), [("'box'", "main"), ("syllable", "footer")])
def test_advice_on_fonts_leads_the_page_only_if_syllables_look_alike(opened, drawn, where):
    page, _, _ = opened
    page.add_init_script(f"""
        let syllable;
        CanvasRenderingContext2D.prototype.fillText = (text) => {{ syllable = text; }};
        HTMLCanvasElement.prototype.toDataURL = () => {drawn};""")
    page.reload()
    assert "fonts-noto-cjk" in page.locator(f"{where} > #font").inner_text()


def test_a_notebook_draws_the_korean_page_apart_from_its_own(browser, table, flagging):
    audit = ohae.audit([flagging("난민"), flagging("노인")], data=table(HARMLESS[-3:], ["난민 멍청이"]), language="ko")
    page = browser.new_page()
    page.set_content(audit._repr_html_())
    frame = page.frame_locator("iframe")
    assert frame.locator("#data-misses h2").inner_text() == "가장 심한 미탐"
    assert MARKUP in frame.locator("#data-examples").inner_text()
    assert page.locator("h1, style, img").count() == 0
    page.close()
