"""The look of every plot: a packaged Korean font, colour-blind-safe colours, and the same bytes on every run."""

import colorsys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib import font_manager
from matplotlib.figure import Figure

from ohae.files import replacing

# Okabe and Ito's palette.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#555555", "#BBBBBB"]
MARKERS = "osD^vPX*"
_USUAL_MODELS = (
    *("baseline", "aug_ugt", "aug_formal", "soc_id", "release", "soc_pmi", "packaged", "ngram"),
    *("korcen", "minilm", "minilm_xgb", "graded"),
)
_MODEL_COLOURS = (*COLOURS, "#999933", "#44AA99", "#882255", "#332288")
_NO_VERSION_OR_DATE: dict[str, dict[str, Any]] = {
    ".png": {"Software": None},
    ".svg": {"Creator": None, "Date": None},
    ".pdf": {"Creator": None, "Producer": None, "CreationDate": None},
}


def model_style(name: str) -> dict[str, Any]:
    """A colour and a marker that depend on the name alone, so that a model looks the same in every plot and run."""
    if name in _USUAL_MODELS:
        place = _USUAL_MODELS.index(name)
        return {"color": _MODEL_COLOURS[place], "marker": MARKERS[place % len(MARKERS)]}
    rest, hue = divmod(zlib.crc32(name.encode()), 360)
    return {"color": colorsys.hls_to_rgb(hue / 360, 0.3, 0.9), "marker": MARKERS[rest % len(MARKERS)]}


@contextmanager
def figure(path: Path, width: float, height: float, title: str, note: str = "") -> Iterator[Figure]:
    """Yield a figure to draw on, then save it. `note` goes under the title, for a caveat about the whole run."""
    with mpl.rc_context():
        _apply_style()
        drawing = Figure(figsize=(width, height), layout="constrained")
        drawing.suptitle(f"{title}\n{note}" if note else title)
        yield drawing
        with replacing(path) as scratch:
            drawing.savefig(scratch, dpi=110, metadata=_NO_VERSION_OR_DATE[path.suffix.lower()])


def _apply_style() -> None:
    # The package is only located: importing it needs distutils, which Python 3.12 dropped.
    package = find_spec("koreanize_matplotlib")
    assert package and package.origin
    font_manager.fontManager.addfont(Path(package.origin).parent / "fonts" / "NanumGothic.ttf")
    mpl.rcParams.update(
        {
            "font.family": ["DejaVu Sans", "NanumGothic"],
            "font.size": 9,
            "text.parse_math": False,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.prop_cycle": cycler(color=COLOURS),
            "legend.frameon": False,
            "svg.hashsalt": "ohae",
            "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
        }
    )
