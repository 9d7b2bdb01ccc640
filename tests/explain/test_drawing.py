import io
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from matplotlib.image import imread
from rich.cells import cell_len
from rich.console import Console

import ohae
from ohae.errors import OhaeError
from ohae.explain.drawing import DrawnExplanation, fragment
from ohae.explain.hierarchy import explain
from ohae.explain.terminal import print_explanations
from support.toys import WordModel

AWKWARD = "<script>x</script> [bold]:smile: $\\frac$ --> \x1b[2J\u202e\x00\ud83d ㅋㅋ"


def explained(text="여성 친구 ㅋㅋ", name="toy", weight=2):
    weights = dict.fromkeys(text.split(), 0.25) | {"여성": weight, "친구": -1}
    return DrawnExplanation(**vars(explain(WordModel(weights).detector(), text)) | {"model": name})


def printed(*explanations, width=200):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    print_explanations(explanations, console)
    return console.file.getvalue()


def test_the_terminal_lines_phrases_up_over_their_signed_values():
    assert [line.rstrip() for line in printed(explained()).splitlines()[:7]] == [
        "toy: score 0.78, by plain occlusion",
        " 여성   친구   ㅋㅋ",
        "└+2.00┘└−1.00┘└+0.25┘",
        "  여성 친구",
        "└───+1.00────┘",
        "   여성 친구 ㅋㅋ",
        "└───────+1.25───────┘",
    ]


def test_the_terminal_sets_models_side_by_side_when_they_fit():
    pair = explained(name="before"), explained(name="after")
    assert "after" in printed(*pair).splitlines()[0]
    assert "after" not in printed(*pair, width=50).splitlines()[0]


def test_a_narrow_terminal_loses_no_token():
    words = [f"낱말{number}" for number in range(30)]
    output = printed(explained(" ".join(words)), width=40)
    assert all(f"[{word} +0.25]" in " ".join(output.split()) for word in words)
    assert max(map(cell_len, output.splitlines())) <= 40


@pytest.mark.parametrize("width", [30, 200])
def test_the_terminal_obeys_nothing_in_a_text(width):
    output = printed(explained(AWKWARD, name="[red]\x1b[1m"), width=width)
    assert all(piece in output for piece in ("[bold]:smile:", "[red]", "ㅋㅋ"))
    assert not set(output) & set("\x1b\u202e\x00\ud83d")


def test_html_keeps_markup_as_text(tmp_path):
    explanation = explained(AWKWARD, name="<img src=x>")
    explanation.save(tmp_path / "page.html")
    for html in (fragment(explanation), explanation._repr_html_(), (tmp_path / "page.html").read_text("utf-8")):
        page = BeautifulSoup(html, "lxml")
        assert not page.select("script, img, link")
        assert all(piece in page.figure.text for piece in ("<script>x</script>", "<img src=x>", "ㅋㅋ"))


def test_html_puts_a_phrase_under_its_tokens():
    page = BeautifulSoup(fragment(explained("ㅋㅋ 여성 친구")), "lxml")
    assert [(cell["colspan"], cell.text) for cell in page.select("tr")[1]] == [("1", ""), ("2", "여성 친구+1.00")]


def test_models_side_by_side_share_a_colour_scale():
    page = BeautifulSoup(explained(weight=4).beside(explained(weight=2))._repr_html_(), "lxml")
    strong, weak = (figure.select("td.phrase") for figure in page.select("figure"))
    assert strong[0]["style"] != weak[0]["style"]
    assert strong[1]["style"] == weak[1]["style"]


@pytest.mark.filterwarnings("error")
def test_a_png_has_red_and_blue_and_the_same_bytes_each_time(tmp_path):
    for name in ("a.png", "b.PNG"):
        explained().beside(explained(AWKWARD)).save(tmp_path / name)
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.PNG").read_bytes()
    pixels = imread(tmp_path / "a.png")
    redness = pixels[..., 0] - pixels[..., 2]
    assert redness.max() > 0.5
    assert redness.min() < -0.2


def test_an_svg_is_well_formed_whatever_the_text(tmp_path):
    explained(AWKWARD).save(tmp_path / "drawing.svg")
    tags = {element.tag.rpartition("}")[2] for element in ElementTree.parse(tmp_path / "drawing.svg").iter()}
    assert "path" in tags
    assert "script" not in tags


def test_another_suffix_is_refused(tmp_path):
    with pytest.raises(OhaeError, match=r"\.html, \.png, \.svg"):
        explained().save(tmp_path / "drawing.pdf")


def test_a_loaded_model_explains_and_draws_in_a_notebook(encoder):
    model = ohae.load(encoder)
    explanation = model.explain("여성 친구 ㅋㅋ", samples=2)
    assert (explanation.method, explanation.score) == ("soc", model.predict([explanation.text])[0].score)
    assert explanation.levels != model.explain(explanation.text, samples=2, seed=1).levels
    assert "여성 친구 ㅋㅋ" in explanation._repr_html_()
