"""The page, in a real browser."""

import io
import os
import shutil
from pathlib import Path

import openpyxl
import pytest

from ohae.models.detector import open_detector
from ohae.models.levels import OutputSettings
from ohae.serve.loaded import Loaded
from ohae.tables.problems import MESSAGES, WARNINGS
from support.serving import ALL_WEIGHTS, WordWeights

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect
expect.set_options(timeout=30_000)

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, content] of Object.entries(files)) dataTransfer.items.add(new File([content], name));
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

    def open_page(server, locale="en-US", width=1200, height=800):
        page = browser.new_page(locale=locale, viewport={"width": width, "height": height})
        page.on("request", lambda request: server.url in request.url or outside.append(request.url))
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
        page.goto(server.url)
        page.locator("#unlock:visible, #tools:visible").wait_for()
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert (outside, errors) == ([], [])


def downloaded(page):
    with page.expect_download() as download:
        page.locator("#download").click()
    content = io.BytesIO(Path(download.value.path()).read_bytes())
    heading, *rows = openpyxl.load_workbook(content).worksheets[0].values
    return [dict(zip(heading, row, strict=True)) for row in rows]


def test_a_comment_shows_its_action_scores_and_spans_and_stays_text(visit, served):
    page = visit(served)
    comment = "😀😀 <img src=x> 이 멍청이 <b>가라</b>"
    page.get_by_label("Comment", exact=True).fill(comment)
    expect(page.locator("mark")).to_have_text(["멍청이"])
    expect(page.locator("#verdict")).to_have_text("Review · Toxic")
    expect(page.locator(".value")).to_have_text(["0.05", "0.73", "0.05", "0.05"])
    assert page.locator("#marked").inner_text() == comment
    assert page.locator("img, #marked b").count() == 0

    page.get_by_role("button", name="한국어").click()
    expect(page.locator("li.flagged .name")).to_have_text(["악성"])
    page.get_by_label("댓글", exact=True).fill("안녕하세요")
    expect(page.locator("#verdict")).to_have_text("유지")
    expect(page.locator("#reasons")).to_be_hidden()

    page.goto(served.url)
    expect(page.locator("h1")).to_have_text("이 댓글, 혐오 표현일까요?")


def test_both_languages_have_the_same_words_and_use_the_readers_codes(visit, served):
    names = """async () => Object.values((await import("./words.js")).WORDS).map(
        (words) => [words, words.problems, words.warnings, words.actions].map(Object.keys))"""
    korean, english = visit(served).evaluate(names)
    assert korean == english
    own = {"changed", "large_file", "long_text", "large_contents", "no_comments", "unreadable"}
    assert {code for code in korean[1] if not code.isdecimal()} - MESSAGES.keys() == own
    assert set(korean[2]) <= WARNINGS.keys()


def test_a_verdict_goes_as_soon_as_its_comment_does(visit, serve):
    model = WordWeights()
    page = visit(serve(model.detector()))
    page.locator("#comment").fill("안녕")
    expect(page.locator("#verdict")).to_have_text("Keep")
    model.free.clear()
    page.locator("#comment").fill("몰아내자")
    assert page.locator("#verdict").inner_text() == "Checking…"
    assert set(page.locator(".value").all_inner_texts()) == {"–"}
    model.free.set()
    expect(page.locator("#verdict")).to_have_text("Review · Hate, Toxic, Origin")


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

    (tmp_path / "댓글.csv").write_text("body,id\n안녕,1\n몰아내자,2\n", encoding="utf-8")
    with page.expect_file_chooser() as chooser:
        for key in ["Tab", "Tab", "Space"]:
            page.keyboard.press(key)
    chooser.value.set_files(tmp_path / "댓글.csv")
    expect(page.locator("#column")).to_be_focused()
    page.keyboard.press("ArrowDown")
    expect(page.locator("#download")).to_have_attribute("download", "댓글-triage.xlsx")
    assert [row["body"] for row in downloaded(page)] == ["몰아내자", "안녕"]


def test_a_workbooks_sheet_and_column_are_picked_in_korean_and_the_download_follows_them(visit, served, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in {"1월": [["안녕", "젠장"]], "2월": [["안녕", "고마워"], ["몰아내자", "좋아요"]]}.items():
        sheet = workbook.create_sheet(title)
        for row in [["댓글", "메모"], *rows]:
            sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    page = visit(served, "ko-KR")
    page.locator("#file").set_input_files(tmp_path / "a.xlsx")
    expect(page.locator("#file-notice")).to_have_text("‘댓글이 있는 열’에서 검사할 열을 고르세요.")
    expect(page.locator("#column option")).to_have_text(["선택하세요", "댓글", "메모"])
    page.locator("#column").select_option("메모")
    expect(page.locator("#file-problem")).to_have_text("이 열이 있는 시트가 여러 개입니다. ‘시트’에서 하나를 고르세요.")
    page.locator("#sheet").select_option("2월")
    expect(page.locator("#file-status")).to_have_text("‘2월’ 시트의 ‘메모’ 열에서 2행을 읽었고, 0행이 감지되었습니다.")

    page.locator("#column").select_option("댓글")
    expect(page.locator("#file-status")).to_have_text("‘2월’ 시트의 ‘댓글’ 열에서 2행을 읽었고, 1행이 감지되었습니다.")
    expect(page.locator("#worst li > *")).to_have_text(["3행", "검토 · 혐오, 악성, 출신", "몰아내자"])
    assert [(row["댓글"], row["조치"]) for row in downloaded(page)] == [("몰아내자", "검토"), ("안녕", "유지")]


def test_a_files_problems_and_warnings_are_said_in_korean(visit, served, tmp_path):
    page, path = visit(served, "ko-KR"), tmp_path / "a.csv"
    for content, said in [
        ("", "파일이 비어 있습니다. 다른 파일을 올리세요."),
        ("text\n", "파일이 비어 있습니다. 다른 파일을 올리세요."),
        ("id,text\n1,\n", "검사할 댓글이 없습니다."),
        ("id,text\n1,a,b\n", "2행: 머리글보다 칸이 많습니다."),
        ("id,text\n1,#NAME?\n2,멍청이\n", "‘인코딩’을 바꿔 보세요."),
    ]:
        path.write_text(content, encoding="cp949")
        page.locator("#file").set_input_files(path)
        expect(page.locator("#file-problem")).to_contain_text(said)
        expect(page.locator("#download")).to_be_hidden()
    page.locator("#encoding").select_option("cp949")
    expect(page.locator("#file-status")).to_contain_text("2행을 읽었고, 1행이 감지되었습니다. 1행은 비어 있습니다.")
    expect(page.locator("#warnings li")).to_have_text(
        ["2행: 엑셀이 댓글을 #NAME? 같은 오류로 바꿔 놓아 검사하지 못했습니다."]
    )


def test_a_file_that_was_mended_on_the_disk_is_asked_for_again_and_keeps_its_column(visit, served, tmp_path):
    page, path = visit(served), tmp_path / "a.csv"
    path.write_text("id,body\n1,안녕\n", encoding="utf-8")
    page.locator("#file").set_input_files(path)
    expect(page.locator("#column")).to_be_visible()
    path.write_text("id,body\n1,안녕\n2,멍청이\n", encoding="utf-8")
    os.utime(path, (0, 10**9))
    page.locator("#column").select_option("body")
    expect(page.locator("#file-problem")).to_have_text("The file has changed since you chose it. Choose it again.")
    page.locator("#file").set_input_files(path)
    expect(page.locator("#file-status")).to_have_text("Read 2 rows of the column “body”: 1 flagged.")


def test_a_long_file_shows_progress_and_gives_way_to_cancelling_or_a_second_file(visit, serve):
    model = WordWeights()
    server = serve(model.detector())
    page, long = visit(server), {"long.txt": "\n".join(f"댓글 {number}" for number in range(3000))}
    model.free.clear()
    page.evaluate(_DROP, long)
    expect(page.locator("#file-status")).to_have_text("Checked 0 of 3,000 rows")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#file-status")).to_have_text("The check was cancelled.")

    page.get_by_role("button", name="Check again").click()
    expect(page.locator("#progress")).to_be_visible()
    page.evaluate(_DROP, {"short.txt": "멍청이"})
    expect(page.locator("#file-notice")).to_have_text("“long.txt” was stopped for the new file.")
    model.free.set()
    expect(page.locator("#file-status")).to_have_text("Read 1 row of the column “text”: 1 flagged.")

    page.evaluate(_DROP, long | {"other.txt": "안녕"})
    expect(page.locator("#file-notice")).to_have_text("Files are checked one at a time. Only “long.txt” was read.")
    expect(page.locator("#file-status")).to_contain_text("Read 3,000 rows")


def test_a_new_threshold_on_the_server_is_noticed(visit, serve):
    server = serve()
    page = visit(server)
    page.evaluate(_DROP, {"a.txt": "멍청이"})
    expect(page.locator("#download")).to_be_visible()
    stricter = WordWeights().detector(toxic=OutputSettings(threshold=0.25, hide_threshold=0.7))
    server.service.loaded = Loaded(stricter, "newer")
    page.locator("#comment").fill("멍청이")
    expect(page.locator("#verdict")).to_have_text("Hide · Toxic")
    expect(page.locator("[data-output=toxic]")).to_have_attribute("title", "Flagged from 0.25, hidden from 0.70")
    expect(page.locator("#download")).to_be_hidden()
    page.get_by_role("button", name="Check again").click()
    assert downloaded(page)[0]["action"] == "hide"


def test_a_new_key_on_the_server_is_asked_for_and_the_comment_is_kept(visit, serve):
    first = serve()
    page = visit(first)
    first.stop()
    first.thread.join(60)
    serve(key="new", port=first.port)
    page.locator("#comment").fill("멍청이")
    expect(page.locator("#key")).to_be_focused()
    page.keyboard.type("new\n")
    expect(page.locator("#verdict")).to_have_text("Review · Toxic")


def test_a_surface_is_chosen_and_an_appeal_note_is_shown(visit, serve, policy):
    page = visit(serve(policy=policy))
    page.locator("#comment").fill("몰아내자")
    page.evaluate(_DROP, {"a.txt": "대출 문의"})
    expect(page.locator("#verdict")).to_have_text("Review · Hate, Toxic, Origin")
    expect(page.locator("#file-status")).to_contain_text("0 flagged")
    page.get_by_label("Policy").select_option("chat")
    expect(page.locator("#verdict")).to_have_text("Hide · Hate, Toxic, Origin")
    expect(page.locator("[data-output=toxic]")).to_have_attribute("title", "Flagged from 0.70, hidden from 0.85")
    expect(page.locator("#worst .verdict")).to_have_text("Hide · Spam")
    page.get_by_text("A note for an appeal").click()
    expect(page.locator("#note")).to_contain_text("“몰아내자”")
    page.locator("#comment").fill("대출 문의")
    expect(page.locator("#note")).to_contain_text("“대출 문의”")
    expect(page.locator("#note")).not_to_contain_text("몰아내자")


def test_on_a_phone_the_verdict_and_a_long_comments_insult_are_in_view(visit, serve):
    page = visit(serve(WordWeights(ALL_WEIGHTS).detector()), "ko-KR", 360, 640)
    polite = "오늘도 좋은 하루 보내세요.\n" * 30
    page.locator("#comment").fill(f"{polite}멍청이 {polite}")
    expect(page.locator("mark")).to_have_text(["멍청이"])
    expect(page.locator("mark")).to_be_in_viewport(ratio=1)
    expect(page.locator("#verdict")).to_be_in_viewport(ratio=1)
    expect(page.locator("#scores .name")).to_contain_text(["심한 악성", "위협", "성적 표현", "자해", "spam"])


def test_a_narrow_phone_does_not_scroll_sideways_and_shows_only_the_models_outputs(visit, serve):
    page = visit(serve(open_detector(lambda texts: [0.9 * ("바보" in text) for text in texts])), "ko-KR", 320)
    page.get_by_label("댓글", exact=True).fill("바보 " + "ㅋ" * 80)
    page.evaluate(_DROP, {"x" * 100 + ".txt": "바보 " + "ㅋ" * 80})
    expect(page.locator("mark")).to_have_text(["바보", "바보"])
    expect(page.locator(".name")).to_have_text(["혐오"])
    assert page.evaluate("document.documentElement.scrollWidth") == 320
