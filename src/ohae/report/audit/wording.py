"""An audit's findings in plain words, for the top of the page and for the terminal."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from ohae.evaluation.audit.settings import OWN_KEYWORDS

Part = dict[str, Any]
"""The findings on one kind of material, as `audit_models` gives them."""
_Model = Mapping[str, Any]

STRESS_CAVEAT = (
    "This is a stress test, not the rate on your site: every harmless sentence in it was picked for holding a keyword."
)
_NAMED_WORDS = 5
_FEWEST_NAMED = 2


def percent(value: float) -> str:
    """With a decimal near the ends, so that a few rows never read as none or as all."""
    if math.isnan(value):
        return "–"
    value = round(value, 9)  # An interval's end may miss 0 or 1 by a hair.
    if 0 < value < 0.001 or 0.999 < value < 1:
        return "<0.1%" if value < 0.5 else ">99.9%"
    return f"{value:.1%}" if 0 < value < 0.0995 or 0.99 < value < 1 else f"{value:.0%}"


def between(interval: Mapping[str, float]) -> str:
    return f"{percent(interval['low'])} to {percent(interval['high'])}"


def set_name(name: str) -> str:
    return name.replace("_", " ")


def findings(part: Part, own: bool) -> list[str]:
    """The headline first. `own` says that the texts are a user's comments."""
    models = part["models"]
    lines = _of_one(part, models[0], own) if len(models) == 1 else _of_several(part, own)
    budgets = (line for model in models if model["budget"] for line in _budget(model))
    return [*lines, *dict.fromkeys(budgets), *_caveats(part, own)]


def _of_one(part: Part, model: _Model, own: bool) -> Iterator[str]:
    fpr, recall = model["fpr"], model["recall"]
    if own:
        yield (
            f"{model['name']} flags {percent(fpr['value'])} of your harmless comments, "
            f"and catches {percent(recall['value'])} of your hateful ones."
        )
    else:
        yield f"{model['name']} flags {percent(fpr['value'])} of harmless sentences that hold a keyword."
    yield (
        f"At threshold {model['threshold']:.12g} that is {fpr['count']:,} of {fpr['rows']:,} harmless texts "
        f"(95% interval {between(fpr)}), while it catches {recall['count']:,} of {recall['rows']:,} hateful comments "
        f"({between(recall)})."
    )
    if len(model["sets"]) > 1:
        rates = (f"{set_name(name)} {percent(found['fpr']['value'])}" for name, found in model["sets"].items())
        yield f"By set: {', '.join(rates)}."
    yield f"{_at_recall(part)}, it would flag {percent(model['fpr_at_recall']['value'])} of the harmless texts."
    worst = [(k, f["fpr"]) for k, f in model["keywords"].items() if f["fpr"]["count"] >= _FEWEST_NAMED][:_NAMED_WORDS]
    if worst:
        counted = (f"{keyword} ({rate['count']} of {rate['rows']})" for keyword, rate in worst)
        yield f"Keywords flagged most: {', '.join(counted)}."
    if (flips := model["swaps"]["flips"])["rows"]:
        yield (
            "Swapping one identity term for another changes the verdict on "
            f"{flips['count']:,} of {flips['rows']:,} harmless texts ({percent(flips['value'])})."
        )
    if triggers := [trigger["word"] for trigger in model["triggers"][:_NAMED_WORDS]]:
        yield f"Words on no list that raise false alarms: {', '.join(triggers)}."


def _of_several(part: Part, own: bool) -> Iterator[str]:
    first, *others = models = part["models"]
    ranked = sorted(models, key=lambda model: model["fpr_at_recall"]["value"])
    best, least, most = ranked[0], *(percent(model["fpr_at_recall"]["value"]) for model in (ranked[0], ranked[-1]))
    texts = "your harmless comments" if own else "harmless sentences that hold a keyword"
    if least == most:
        yield f"{_at_recall(part)}, every model flags {least} of {texts}."
    else:
        yield f"{_at_recall(part)}, {best['name']} flags {least} of {texts}, and {ranked[-1]['name']} {most}."
    groups: dict[str, list[str]] = {}
    for model in others:
        change = model["fpr_at_recall_change"]
        verdict = "Clearly fewer" if change["high"] < 0 else "Clearly more" if change["low"] > 0 else ""
        title = f"{verdict} false alarms than" if verdict else "No clear difference from"
        groups.setdefault(title, []).append(model["name"])
    yield " ".join(f"{title} {first['name']}: {', '.join(names)}." for title, names in groups.items())
    for model in models:
        yield (
            f"At threshold {model['threshold']:.12g}, {model['name']} flags {percent(model['fpr']['value'])} of the "
            f"harmless texts and catches {percent(model['recall']['value'])} of the hateful ones."
        )


def _at_recall(part: Part) -> str:
    return f"Set to catch {percent(part['target_recall'])} of hate"


def _budget(model: _Model) -> Iterator[str]:
    budget = model["budget"]
    limit, fpr, recall = f"{100 * budget['max_fpr']:g}%", budget["fpr"], budget["recall"]
    if not math.isnan(budget["threshold"]):
        measured = [
            f"{verb} {percent(rate['value'])} of {rate['rows']:,} {texts} ({between(rate)})"
            for verb, rate, texts in (("catches", recall, "hateful comments"), ("flags", fpr, "harmless texts"))
            if rate["rows"]
        ]
        yield (
            f"For a budget of {limit} false alarms, give {model['name']} the threshold {budget['threshold']:.12g}."
            + (f" On held-out rows it then {' and '.join(measured)}." if measured else "")
        )
        if fpr["value"] > budget["max_fpr"]:
            yield f"On the held-out rows {model['name']} is over that budget, so leave a margin."
    elif budget["chosen_on"]:
        yield f"No threshold keeps {model['name']} to {limit} false alarms: it scores too many harmless texts 1."
    if budget["too_few_harmless"]:
        yield f"Too few rows to trust a budget of {limit}: it takes about {budget['harmless_needed']:,} harmless ones."
    if budget["too_few_hateful"]:
        yield f"Too few rows to trust the held-out recall: it takes about {budget['hateful_needed']} hateful ones."


def _caveats(part: Part, own: bool) -> Iterator[str]:
    if missing := [k for k in part["keyword_lists"].get(OWN_KEYWORDS, ()) if k in part["uncovered"]]:
        yield f"No harmless text holds these keywords of yours: {', '.join(missing)}."
    unreviewed = {name: count for name, counts in part["sets"].items() if (count := counts["unreviewed"])}
    if unreviewed:
        counted = ", ".join(f"{count:,} in {set_name(name)}" for name, count in unreviewed.items())
        yield f"Some sentences are unreviewed, and may really be hateful: {counted}."
    if not own:
        yield STRESS_CAVEAT
