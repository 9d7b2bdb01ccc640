"""Disguised spellings in both classes, so that a disguise neither hides abuse nor comes to mean it."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
from pydantic import NonNegativeInt

from ohae.corpora.records import Record
from ohae.outputs import HATE, PROFANITY, TOXIC
from ohae.text.disguises import DISGUISES, initial_consonants
from ohae.training.mitigation import Mitigation, Resources

# From every syllable to the end of its word, since Korean comments often leave out spaces.
_WORD_TAILS = re.compile("(?=([가-힣]{2,4}))")
_SMOOTHING = 3
_TELLING = 0.75


class Disguise(Mitigation):
    abusive: NonNegativeInt
    """How many disguised copies of abusive rows to add. The word that best predicts abuse is the one disguised."""
    harmless: NonNegativeInt
    """The same for harmless rows, in which any word is."""
    longest: NonNegativeInt = 40
    """In a short row the disguised word is the only clue, so the model must read it."""

    def rows(self, records: list[Record], resources: Resources, rng: np.random.Generator) -> list[Record]:
        labelled = [record for record in records if record.labels]
        abusiveness = _abusiveness(labelled)

        def words(record: Record) -> list[re.Match[str]]:
            found = list(_WORD_TAILS.finditer(record.text)) if len(record.text) <= self.longest else []
            if not _is_abusive(record):
                return [word for word in found if record.text[word.start() - 1 : word.start()] in ("", " ")]
            best = max(found, key=lambda word: abusiveness[word[1][:2]], default=None)
            return [best] if best and abusiveness[best[1][:2]] >= _TELLING else []

        added = []
        for is_abusive, amount in ((True, self.abusive), (False, self.harmless)):
            offered = [(r, found) for r in labelled if _is_abusive(r) == is_abusive and (found := words(r))]
            for index in rng.integers(len(offered), size=min(amount, 4 * len(offered))) if offered else ():
                record, found = offered[index]
                word, disguise = found[rng.integers(len(found))], DISGUISES[rng.integers(len(DISGUISES))]
                # A harmless word's initials may be a swear word's, and nothing else would tell them apart.
                if is_abusive or disguise is not initial_consonants or rng.random() < 0.3:
                    text = record.text[: word.start(1)] + disguise(word[1], rng) + record.text[word.end(1) :]
                    added.append(replace(record, text=text).tagged(once=True))
        return records + added


def _is_abusive(record: Record) -> bool:
    return any(record.labels.get(output) for output in (HATE, TOXIC, PROFANITY))


def _abusiveness(records: list[Record]) -> dict[str, float]:
    """For each pair of syllables, the share of its rows that are abusive, drawn towards 0 if it is rare."""
    rows: Counter[str] = Counter()
    abusive: Counter[str] = Counter()
    for record in records:
        pairs = {word[:2] for word in _WORD_TAILS.findall(record.text)}
        rows.update(pairs)
        abusive.update(pairs if _is_abusive(record) else ())
    return {pair: abusive[pair] / (count + _SMOOTHING) for pair, count in rows.items()}
