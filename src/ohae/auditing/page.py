"""The audit as one HTML file that needs no network."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ohae.auditing import summary
from ohae.auditing.findings import CaseFindings, Findings
from ohae.auditing.probes import PROBES
from ohae.auditing.wording import Wording, percent
from ohae.corpora.published import CORPORA
from ohae.explain.drawing import LEGEND, STYLE, fragment
from ohae.text.normalise import printable


def render(
    data: Findings | None,
    stress_test: Findings | None,
    cases: CaseFindings | None,
    note: str,
    say: Wording,
    framed: bool = False,
) -> str:
    """A `framed` page has no links to its own sections, which would load the host page into the frame."""
    environment = _environment(say)
    templates = set(environment.list_templates())
    parts: list[tuple[str, object, list[str]]] = [
        (name, part, summary.summarise_sets(part, name == "data", say))
        for name, part in (("data", data), ("stress", stress_test))
        if part
    ]
    if cases:
        parts.append(("cases", cases, summary.summarise_cases(cases, say)))
    script = _asset("sort.js") + _asset("font.js")
    sources = stress_test["sources"] if stress_test else []
    return environment.get_template("page.html").render(
        parts=parts,
        probes={
            probe.key: environment.get_template(name).module
            for probe in PROBES
            if (name := f"{probe.key}.html") in templates
        },
        note=note,
        framed=framed,
        credits=list(dict.fromkeys(CORPORA[name].credit for name in sources if name in CORPORA)),
        style=Markup(_asset("page.css") + STYLE),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _environment(say: Wording) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader("ohae.auditing"), PackageLoader("ohae.auditing", "probes")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": percent,
        "named": say.name,
        "printable": printable,
        "drawn": lambda explanation: Markup(fragment(explanation)),
    }
    caveats = {"stress": summary.stress_caveat(say), "cases": summary.cases_caveat(say)}
    environment.globals |= {"say": say, "legend": LEGEND, "caveats": caveats}
    return environment


def _asset(name: str) -> str:
    return files("ohae.auditing").joinpath("templates", name).read_text(encoding="utf-8")
