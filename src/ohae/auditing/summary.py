"""An audit's findings in plain words, for the top of the page and for the terminal. The headline comes first."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ohae.auditing.findings import CaseFindings, Findings, ModelFindings
from ohae.auditing.probes import PROBES
from ohae.auditing.settings import OWN_KEYWORDS
from ohae.auditing.wording import Wording, percent
from ohae.metrics.intervals import Interval
from ohae.outputs import HATE


def summarise_sets(part: Findings, own: bool, say: Wording) -> list[str]:
    """`own` says that the texts are a user's comments."""
    models = part["models"]
    headline, *figures = _of_one(part, models[0], own, say) if len(models) == 1 else _of_several(part, own, say)
    warnings = [_no_better_than_chance(model, say) for model in models if not model["separates"]]
    return [headline, *warnings, *figures, *_of_probes(models, say), *_caveats(part, own, say)]


def summarise_cases(part: CaseFindings, say: Wording) -> list[str]:
    """The behaviour suite and the contrast pairs."""
    return [*_of_probes(part["models"], say), cases_caveat(say)]


def stress_caveat(say: Wording) -> str:
    return say(
        "This is a stress test, not the rate on your site: "
        "every harmless sentence in it was picked for holding a keyword.",
        "이것은 스트레스 테스트이며 실제 사이트의 비율이 아닙니다. "
        "무해한 문장은 모두 키워드가 들어 있어서 고른 것입니다.",
    )


def cases_caveat(say: Wording) -> str:
    return say(
        "These sentences are model-written and model-labelled. They show what a model gets wrong, not how often.",
        "이 문장과 정답은 언어 모델이 작성했습니다. 무엇을 틀리는지는 보여 주지만, 실제 빈도를 뜻하지는 않습니다.",
    )


def _of_probes(models: Sequence[Mapping[str, Any]], say: Wording) -> list[str]:
    probes = [probe for probe in PROBES if len(models) == 1 or probe.names_the_model]
    found = ((probe, model) for probe in probes for model in models if probe.key in model)
    lines = (line for probe, model in found for line in probe.summary(model[probe.key], model["name"], say))
    return list(dict.fromkeys(lines))


def _of_one(part: Findings, model: ModelFindings, own: bool, say: Wording) -> Iterator[str]:
    name, fpr, recall, threshold = model["name"], model["fpr"], model["recall"], f"{model['threshold']:.12g}"
    flagged, caught = percent(fpr["value"]), percent(recall["value"])
    if own:
        yield say(
            f"{name} flags {flagged} of your harmless comments, and catches {caught} of your hateful ones.",
            f"{name} 모델은 무해한 댓글의 {flagged}를 오탐하고, 혐오 댓글의 {caught}를 잡습니다.",
        )
    else:
        yield say(
            f"{name} flags {flagged} of harmless sentences that hold a keyword.",
            f"{name} 모델은 키워드가 든 무해한 문장의 {flagged}를 오탐합니다.",
        )
    yield say(
        f"At threshold {threshold} that is {say.count(fpr)} harmless texts (95% interval {say.between(fpr)}), "
        f"while it catches {say.count(recall)} hateful comments ({say.between(recall)}).",
        f"임계값 {threshold}에서 무해한 글 {say.count(fpr)}(95% 구간 {say.between(fpr)})를 오탐하고, "
        f"혐오 댓글 {say.count(recall)}({say.between(recall)})를 잡습니다.",
    )
    auc, f1 = _number(model["auc"], say), _number(model["f1"], say)
    yield say(
        f"On the labelled comments its AUC is {auc} and its F1 is {f1}.", f"라벨이 있는 댓글에서 AUC {auc}, F1 {f1}."
    )
    for key, found in model["sets"].items() if len(model["sets"]) > 1 else ():
        where, rate, worst = say.name(key), percent(found["fpr"]["value"]), say.counts(found["worst_keywords"])
        yield say(f"In {where} it flags {rate}", f"{where} 오탐률: {rate}") + (
            say(f", most of all with {worst}.", f". 가장 심한 키워드: {worst}.") if worst else "."
        )
    rate = percent(model["fpr_at_recall"]["value"])
    yield _at_recall(part, say) + say(
        f"it would flag {rate} of the harmless texts.", f"무해한 글의 {rate}를 오탐합니다."
    )


def _of_several(part: Findings, own: bool, say: Wording) -> Iterator[str]:
    models = part["models"]
    best, *_, worst = sorted(models, key=lambda model: model["fpr_at_recall"]["value"])
    least, most = percent(best["fpr_at_recall"]["value"]), percent(worst["fpr_at_recall"]["value"])
    texts = say("harmless sentences that hold a keyword", "키워드가 든 무해한 문장")
    texts = say("your harmless comments", "무해한 댓글") if own else texts
    if least == most:
        yield _at_recall(part, say) + say(
            f"every model flags {least} of {texts}.", f"모두 {texts}의 {least}를 오탐합니다."
        )
    else:
        yield _at_recall(part, say) + say(
            f"{best['name']} flags {least} of {texts}, and {worst['name']} {most}.",
            f"{best['name']} 모델은 {texts}의 {least}를, {worst['name']} 모델은 {most}를 오탐합니다.",
        )
    verdicts: dict[str, list[str]] = {}
    for model in models:
        if change := model["fpr_at_recall_change"]:
            verdicts.setdefault(_verdict(change, models[0]["name"], say), []).append(model["name"])
    yield " ".join(f"{verdict}: {', '.join(names)}." for verdict, names in verdicts.items())
    for model in models:
        flagged, caught = percent(model["fpr"]["value"]), percent(model["recall"]["value"])
        name, threshold = model["name"], f"{model['threshold']:.12g}"
        yield (
            say(
                f"At threshold {threshold}, {name} flags {flagged} of the harmless texts "
                f"and catches {caught} of the hateful ones.",
                f"임계값 {threshold}에서 {name} 모델은 무해한 글의 {flagged}를 오탐하고 혐오의 {caught}를 잡습니다.",
            )
            + f" AUC {_number(model['auc'], say)}, F1 {_number(model['f1'], say)}."
        )


def _verdict(change: Interval, first: str, say: Wording) -> str:
    if change["high"] < 0:
        return say(f"Clearly fewer false alarms than {first}", f"{first} 모델보다 오탐이 뚜렷이 적음")
    if change["low"] > 0:
        return say(f"Clearly more false alarms than {first}", f"{first} 모델보다 오탐이 뚜렷이 많음")
    return say(f"No clear difference from {first}", f"{first} 모델과 뚜렷한 차이가 없음")


def _no_better_than_chance(model: ModelFindings, say: Wording) -> str:
    name, auc = model["name"], _number(model["auc"], say)
    line = say(
        f"{name} does not separate hateful from harmless comments here: its AUC is {auc}, and chance gives 0.50.",
        f"{name} 모델은 여기서 혐오 댓글과 무해한 댓글을 구별하지 못합니다. AUC {auc}이고, 우연은 0.50입니다.",
    )
    swapped = say(" Check that the labels are not the wrong way round.", " 라벨이 뒤바뀌지 않았는지 확인하세요.")
    return line + swapped * (model["auc"]["high"] < 0.5)


def _number(figure: Interval, say: Wording) -> str:
    return f"{figure['value']:.2f} ({figure['low']:.2f}{say(' to ', '~')}{figure['high']:.2f})"


def _at_recall(part: Findings, say: Wording) -> str:
    recall = percent(part["target_recall"])
    return say(f"Set to catch {recall} of hate, ", f"혐오의 {recall}를 잡도록 맞추면 ")


def _caveats(part: Findings, own: bool, say: Wording) -> Iterator[str]:
    for output in dict.fromkeys(model["output"] for model in part["models"] if model["output"] != HATE):
        yield say(
            f"The audited output is {output}, so read hate above as {output}.",
            f"점검한 출력은 {say.name(output)}입니다. 위의 혐오는 이 출력이 잡아야 할 글을 뜻합니다.",
        )
    if not own and part["hateful_sources"] == ["kote"]:
        yield say("The comments to catch are model-labelled.", "잡아야 할 댓글의 라벨은 언어 모델이 붙였습니다.")
    if missing := ", ".join(k for k in part["keyword_lists"].get(OWN_KEYWORDS, ()) if k in part["uncovered"]):
        yield say(
            f"No harmless text holds these keywords of yours: {missing}.", f"무해한 글에 없는 내 키워드: {missing}."
        )
    if own and (repeated := part["repeated_rows"]):
        yield say(
            f"Rows that repeat an earlier row's text: {repeated:,}. Each counts, so the intervals are too narrow.",
            f"앞의 행과 글이 같은 행: {repeated:,}개. 모두 세므로 구간이 실제보다 좁습니다.",
        )
    if own and (contradictory := part["contradictory_texts"]):
        yield say(
            f"Texts labelled both hate and harmless: {contradictory:,}. No model can get all of their rows right.",
            f"혐오와 무해 라벨이 둘 다 붙은 글: {contradictory:,}개. 어떤 모델도 이 행들을 다 맞힐 수 없습니다.",
        )
    unreviewed = (
        say(f"{count:,} in {say.name(name)}", f"{say.name(name)} {count:,}개")
        for name, counts in part["sets"].items()
        if (count := counts["unreviewed"])
    )
    if counted := ", ".join(unreviewed):
        yield say(
            f"Some sentences are unreviewed, and may really be hateful: {counted}.",
            f"검토하지 않아 실제로는 혐오일 수도 있는 문장: {counted}.",
        )
    if any(counts["substituted"] for counts in part["sets"].values()):
        yield say(
            "The overall rates count natural sentences only, not those whose keyword was put in for another noun.",
            "전체 비율은 원래 문장만 세고, 다른 명사 자리에 키워드를 넣은 문장은 세지 않습니다.",
        )
    if not own:
        yield stress_caveat(say)
