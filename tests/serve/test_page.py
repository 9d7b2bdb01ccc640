"""The page, in a real browser."""

import os
import shutil

import openpyxl
import pytest

from ohae.models.detector import open_detector

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect
expect.set_options(timeout=30_000)

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_DROP = """([name, content]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([content], name));
    document.querySelector("#drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("there is no Chromium on PATH")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET, chromium_sandbox=not is_root)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens the page, and afterwards checks that it asked only its own server and raised nothing."""
    pages, outside, errors = [], [], []

    def open_page(server, locale="en-US", width=1200):
        page = browser.new_page(locale=locale, viewport={"width": width, "height": 800})
        page.on("request", lambda request: server.url in request.url or outside.append(request.url))
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
        page.goto(server.url)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert (outside, errors) == ([], [])


def test_a_comment_shows_its_scores_flags_and_spans_and_stays_text(visit, served):
    page = visit(served)
    comment = "😀😀 <img src=x> 이 멍청이 <b>가라</b>"
    page.get_by_label("Comment", exact=True).fill(comment)
    expect(page.locator("mark")).to_have_text(["멍청이"])
    expect(page.locator("#verdict")).to_have_text("Needs review")
    expect(page.locator("li.flagged .name")).to_have_text(["Toxic"])
    expect(page.locator(".value")).to_have_text(["0.05", "0.73", "0.05", "0.05"])
    assert page.locator("#marked").inner_text() == comment
    assert page.locator("img, b").count() == 0

    page.get_by_role("button", name="한국어").click()
    expect(page.locator("li.flagged .name")).to_have_text(["악성"])
    page.get_by_label("댓글", exact=True).fill("안녕하세요")
    expect(page.locator("#verdict")).to_have_text("감지 안 됨")
    expect(page.locator("#reasons")).to_be_hidden()


def test_both_languages_have_the_same_words(visit, served):
    names = """async () => Object.values((await import("./words.js")).WORDS).map(
        (words) => [words, words.problems, words.outputs].flatMap(Object.keys))"""
    korean, english = visit(served).evaluate(names)
    assert korean == english


def test_everything_works_by_keyboard_with_a_key(visit, serve, tmp_path):
    page = visit(serve(key="right"))
    expect(page.locator("#key")).to_be_focused()
    page.keyboard.type("wrong\n")
    expect(page.locator("#server-problem")).to_have_text("That API key is wrong.")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("right\n")
    expect(page.locator("#comment")).to_be_focused()
    for key in ["Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("mark")).to_have_text(["멍청한"])

    (tmp_path / "댓글.csv").write_text("id,body\n1,안녕\n2,몰아내자\n", encoding="utf-8")
    with page.expect_file_chooser() as chooser:
        for key in ["Tab", "Tab", *"body", "Tab", "Tab", "Space"]:
            page.keyboard.press(key)
    chooser.value.set_files(tmp_path / "댓글.csv")
    expect(page.locator("#download")).to_be_focused()
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert page.locator("#download").get_attribute("download") == "댓글-triage.xlsx"
    download.value.save_as(tmp_path / "sheet.xlsx")
    assert "몰아내자" in list(openpyxl.load_workbook(tmp_path / "sheet.xlsx").worksheets[0].values)[1]


def test_a_dropped_file_with_the_wrong_column_can_be_tried_again(visit, served):
    page = visit(served)
    page.locator("#column").fill("missing")
    page.evaluate(_DROP, ["a.csv", "id,body\n1,안녕\n"])
    expect(page.locator("#file-problem")).to_contain_text("missing")
    page.locator("#column").fill("body")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("link", name="Download the sheet")).to_be_visible()
    expect(page.locator("#file-problem")).to_be_empty()


def test_a_phone_gets_korean_without_scrolling_sideways_and_only_the_models_outputs(visit, serve):
    page = visit(serve(open_detector(lambda texts: [0.9 * ("바보" in text) for text in texts])), "ko-KR", 320)
    page.get_by_label("댓글", exact=True).fill("바보 " + "ㅋ" * 100)
    page.evaluate(_DROP, ["x" * 100 + ".txt", "안녕"])
    expect(page.locator("mark")).to_have_text(["바보"])
    expect(page.get_by_role("link", name="시트 내려받기")).to_be_visible()
    expect(page.locator(".name")).to_have_text(["혐오"])
    assert page.evaluate("document.documentElement.scrollWidth") == 320
