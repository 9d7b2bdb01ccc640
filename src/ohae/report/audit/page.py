"""The audit as one HTML file that needs no network."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ohae.corpora.published import CORPORA
from ohae.report import explanation_html
from ohae.report.audit import wording
from ohae.report.explanation_layout import LEGEND, printable


def render(data: wording.Part | None, stress_test: wording.Part | None, note: str) -> str:
    environment = Environment(
        loader=PackageLoader("ohae.report.audit"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": wording.percent,
        "between": wording.between,
        "set_name": wording.set_name,
        "printable": printable,
        "drawn": lambda explanation: Markup(explanation_html.fragment(explanation)),
    }
    environment.globals |= {"findings": wording.findings, "legend": LEGEND, "stress_caveat": wording.STRESS_CAVEAT}
    script = _asset("sort.js")
    sources = stress_test["sources"] if stress_test else []
    return environment.get_template("page.html").render(
        parts=[(part, own) for part, own in ((data, True), (stress_test, False)) if part],
        note=note,
        credits=list(dict.fromkeys(CORPORA[name].credit for name in sources if name in CORPORA)),
        style=Markup(_asset("page.css") + explanation_html.STYLE),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return files("ohae.report.audit").joinpath("templates", name).read_text(encoding="utf-8")
