"""A policy file: for each surface of a site, such as its chat or its reviews, the thresholds, actions and lists."""

import hashlib
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictStr, ValidationError, model_validator

from ohae.errors import OhaeError
from ohae.files import write_text
from ohae.models.detector import Detector, Surface
from ohae.models.levels import HIDE, KEEP, NEVER, REVIEW, OutputSettings, Threshold
from ohae.outputs import HATE, TARGETS, may_hide
from ohae.settings import Settings
from ohae.text.normalise import normalise
from ohae.text.phrases import Entry, Pattern, Phrases

EXAMPLES = Path(__file__).with_name("policies")
DEFAULT = "default"
_VERSION_DIGITS = 8
_ENTRY = "must be a phrase, { pattern = '…' } or { file = '…' }"


class Rule(Settings):
    """What a surface does about one output, or one list's flag. What it leaves out stays as the model has it."""

    flag: Threshold | None = None
    review: Threshold | None = None
    hide: Threshold | None = None
    action: Literal["hide", "review", "keep"] | None = None
    title: Annotated[StrictStr, Field(pattern=r"\S")] | None = None
    """What an appeal note calls it."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.action and (self.review, self.hide) != (None, None):
            raise ValueError("`action` is for whatever is flagged, so it goes with `flag`, not with `review` or `hide`")
        for key, level in (("review", self.review), ("flag", self.flag)):
            if level is not None and self.hide is not None and level > self.hide:
                raise ValueError(f"`{key}` is {level}, which is above `hide`")
        return self

    def over(self, own: OutputSettings) -> OutputSettings:
        given = [level for level in (self.flag, self.review) if level is not None]
        flag = given[0] if given else min(own.threshold, NEVER if self.hide is None else self.hide)
        review = NEVER if self.action == KEEP else self.review if given else own.review_threshold
        if self.action:
            hide = flag if self.action == HIDE else None
        elif (hide := self.hide) is None and own.hide_threshold is not None:
            hide = max([own.hide_threshold, *given])
        return own.model_copy(update={"threshold": flag, "review_threshold": review, "hide_threshold": hide})


@dataclass(frozen=True)
class Section:
    title: str | None
    rules: Mapping[str, Rule]
    lists: Phrases


@dataclass(frozen=True)
class Policy:
    path: Path
    sections: Mapping[str, Section]
    files: tuple[Path, ...]
    version: str
    """The hash of those files: the policy itself, and the lists that it names."""

    @property
    def surfaces(self) -> list[str]:
        return list(self.sections)

    @property
    def default(self) -> str | None:
        """The surface for a caller who names none: the only one, or else the one named `default`."""
        return self.surfaces[0] if len(self.sections) == 1 else DEFAULT if DEFAULT in self.sections else None

    def choose(self, surface: str | None) -> str:
        if (chosen := self.default if surface is None else surface) is None:
            raise OhaeError(f"{self.path.name} has several surfaces, so name one: {', '.join(self.sections)}")
        if chosen not in self.sections:
            raise OhaeError(f"{self.path.name} has no surface {surface!r}; it has {', '.join(self.sections)}")
        return chosen

    def apply(self, detector: Detector) -> dict[str, Detector]:
        """The model under each surface. All are checked against its outputs, so no mistake waits for a request."""
        with _naming(self.path):
            return {name: self._on(name, section, detector) for name, section in self.sections.items()}

    def _on(self, surface: str, section: Section, detector: Detector) -> Detector:
        lists, rules = detector.lists | section.lists, dict(section.rules)
        known = list(dict.fromkeys([*detector.outputs, *lists.flags]))
        for name, rule in rules.items():
            key = f"{surface}.{name}"
            if name not in known:
                close = get_close_matches(name, [*known, "allow", "block", "title"], 1)
                hint = f"did you mean {close[0]}?" if close else f"there are {', '.join(known)}"
                raise ValueError(f"{key}: neither an output of the model nor the flag of a block list; {hint}")
            if name not in detector.outputs and (rule.flag, rule.review, rule.hide) != (None, None, None):
                raise ValueError(f"{key}: a list has no score, so it takes an `action` and no threshold")
            if not may_hide(name) and (rule.action == HIDE or rule.hide is not None):
                raise ValueError(f"{key}: it is never hidden, since its writer may need help: use `review`")
        if HATE in rules:
            # A target is only a kind of hate, so it must not hide or hold a text that `hate` lets through.
            rules = dict.fromkeys(TARGETS, Rule(action="keep")) | rules
        settings = {name: rules[name].over(own) if name in rules else own for name, own in detector.settings.items()}
        actions = {name: rule.action for name, rule in section.rules.items() if rule.action}
        titles = {name: rule.title for name, rule in section.rules.items() if rule.title}
        chosen = Surface(surface, section.title or surface, self.version, actions, titles)
        return replace(detector, settings=settings, lists=lists, surface=chosen)


def under_policy(detector: Detector, policy: str | PathLike[str] | None, surface: str | None) -> Detector:
    """The model under one surface of a policy file, or as it is if there is none."""
    if policy is None:
        if surface is not None:
            raise OhaeError(f"the surface {surface!r} is a section of a policy file, but no policy was given")
        return detector
    read = read_policy(policy)
    return read.apply(detector)[read.choose(surface)]


def read_policy(source: str | PathLike[str]) -> Policy:
    """`source` is a TOML file, or the name of an example, such as `game`."""
    path, examples = Path(source).expanduser(), {each.stem: each for each in sorted(EXAMPLES.glob("*.toml"))}
    if not path.is_file():
        if str(source) not in examples:
            raise OhaeError(f"{path} is no policy file, nor one of the examples: {', '.join(examples)}")
        path = examples[str(source)]
    with _naming(path):
        return _parse(path, _text_of(path))


def write_levels(path: str | PathLike[str], surface: str, levels: Mapping[str, OutputSettings]) -> None:
    """Put these outputs' thresholds into a surface of a policy file, either of which may be new.

    Comments and all else stay. So does an output's `action`, which then applies from the new threshold.
    """
    import tomlkit

    path = Path(path).expanduser()
    with _naming(path):
        text = _text_of(path) if path.exists() else ""
        if tomllib.loads(text):
            _parse(path, text)
        document: Any = tomlkit.parse(text)
        for output, each in levels.items():
            if surface not in document:
                document[surface] = tomlkit.table()
            rule = document[surface].get(output)
            wanted = _as_keys(each, rule is not None and "action" in rule)
            if rule is None:
                (rule := tomlkit.inline_table()).update(wanted)
                document[surface][output] = rule
                continue
            # The site's own level for hiding stays, unless it is now below the others.
            if "hide" in rule:
                wanted.setdefault("hide", max(float(rule["hide"]), *wanted.values()))
            rule.update(wanted)
            for key in {"flag", "review"} & rule.keys() - wanted.keys():
                del rule[key]
        _parse(path, written := tomlkit.dumps(document))
    write_text(path.resolve(), written)


def _as_keys(levels: OutputSettings, has_action: bool) -> dict[str, float]:
    flag, review, hide = float(levels.threshold), levels.review_threshold, levels.hide_threshold
    if has_action or review == NEVER:
        return {"flag": flag}
    keys = {REVIEW: flag} if review in (None, flag) else {"flag": flag, REVIEW: float(review or 0)}
    return keys if hide in (None, NEVER) else keys | {HIDE: max(float(hide or 0), *keys.values())}


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise OhaeError(f"{path}: {error}") from None


def _text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise ValueError(f"save {path.name} as UTF-8") from None
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None


def _parse(path: Path, text: str) -> Policy:
    """A ValueError starts with the key that is wrong."""
    texts = {path: text}

    def entries(key: str, listed: object) -> tuple[Entry, ...]:
        if not isinstance(listed, list):
            raise ValueError(f'{key}: must be a list, such as ["대출 문의"]')
        found: list[Entry] = []
        for number, entry in enumerate(listed, 1):
            try:
                found += _entries_of(entry, path.parent, texts)
            except ValueError as error:
                raise ValueError(f"{key}, entry {number}: {error}") from None
        return tuple(found)

    sections = {}
    for name, keys in tomllib.loads(text).items():
        if not isinstance(keys, dict) or keys.keys() & {"flag", REVIEW, HIDE, "action"}:
            raise ValueError(f"{name}: must stand under a surface's heading, such as [chat]")
        title, block = keys.pop("title", None), keys.pop("block", {})
        if not isinstance(title, str | None):
            raise ValueError(f"{name}.title: must be text")
        if not isinstance(block, dict):
            raise ValueError(f'{name}.block: name each list\'s flag, such as spam = ["대출 문의"] under [{name}.block]')
        if wrong := [flag for flag in block if not flag.replace("-", "_").isidentifier() or flag in ("allow", "title")]:
            reason = "belongs above the heading" if wrong[0] in ("allow", "title") else "cannot be a flag under"
            raise ValueError(f"{name}.block.{wrong[0]}: this {reason} [{name}.block]")
        allow = entries(f"{name}.allow", keys.pop("allow", []))
        blocked = {flag: entries(f"{name}.block.{flag}", listed) for flag, listed in block.items()}
        for flag, listed in blocked.items():
            if both := set(allow).intersection(listed):
                raise ValueError(f"{name}.block.{flag}: {min(map(str, both))!r} is also allowed")
        rules = {output: _rule(f"{name}.{output}", rule) for output, rule in keys.items()}
        sections[name] = Section(title, rules, Phrases(allow, block_as=blocked))
    if not sections:
        raise ValueError("has no surface: start one with a heading, such as [chat]")
    version = hashlib.sha256("\0".join(texts.values()).encode()).hexdigest()[:_VERSION_DIGITS]
    return Policy(path, sections, tuple(texts), version)


def _entries_of(entry: object, folder: Path, texts: dict[Path, str]) -> list[Entry]:
    """A file that it names is added to `texts`."""
    match entry:
        case str() if normalise(entry).strip():
            return [entry]
        case {"pattern": str(source), **others} if not others:
            if (pattern := Pattern(source)).compiled.search(""):
                raise ValueError("the pattern matches an empty text, and so every text")
            return [pattern]
        case {"file": str(name), **others} if not others:
            texts[folder / name] = _text_of(folder / name)
            return [line for line in texts[folder / name].splitlines() if normalise(line).strip()]
    raise ValueError(_ENTRY)


def _rule(key: str, rule: object) -> Rule:
    if not isinstance(rule, dict):
        raise ValueError(f'{key}: must be like {{ review = 0.7, hide = 0.95 }} or {{ action = "keep" }}')
    try:
        return Rule.model_validate(rule)
    except ValidationError as error:
        problem = error.errors()[0]
        unknown = f"unknown key; there are {', '.join(Rule.model_fields)}"
        reason = unknown if problem["type"] == "extra_forbidden" else problem["msg"].removeprefix("Value error, ")
        raise ValueError(f"{'.'.join([key, *map(str, problem['loc'])])}: {reason}") from None
