import unicodedata

import pytest

from ohae.explain.contexts import Context, DrawSettings
from ohae.explain.sampler import ContextSampler
from support.toys import untrained_sampler

TEXT = "우리 동네 오늘 정말 난민 친구가 우리 동네를"
PHRASE = Context(TEXT, TEXT.index("난민"), TEXT.index("난민") + 2)


def drawn(phrase=PHRASE, sampler=None, **changes):
    settings = DrawSettings(**{"neighbours": 2, "samples": 20, "seed": 0} | changes)
    return (sampler or untrained_sampler()).draw([phrase], settings)[0]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("words", ["우리", "난민", "민 친구", "를", TEXT])
def test_the_sentence_comes_first_and_every_span_slices_back_to_the_phrase(words, form):
    text, typed = (unicodedata.normalize(form, each) for each in (f"  {TEXT}", words))
    phrase = Context(text, text.index(typed), text.index(typed) + len(typed))
    own, *others = drawn(phrase)
    assert own == phrase
    assert [text[start:end] for text, start, end in others] == [words] * 20


@pytest.mark.parametrize("neighbours", [1, 2, 3])
def test_only_the_nearest_tokens_change(neighbours):
    sampler = untrained_sampler()

    def outwards(context):
        # The sampler strips the space that opens a text, so the first token is compared without it.
        left = [piece.strip() for piece in sampler.cut(" " + context.text[: context.start]) if piece.strip()]
        return left[::-1], sampler.cut(context.text[context.end :])

    for side, original in enumerate(outwards(PHRASE)):
        redrawn = [outwards(context)[side] for context in drawn(neighbours=neighbours)]
        changed = {at for tokens in redrawn for at, (a, b) in enumerate(zip(original, tokens, strict=True)) if a != b}
        assert changed == set(range(neighbours))


def test_with_no_neighbours_the_sentence_is_the_only_context():
    assert drawn(neighbours=0) == [PHRASE]


def test_draws_follow_the_seed():
    assert drawn(seed=1) == drawn(seed=1) != drawn(seed=2)


def test_a_loaded_sampler_draws_the_same(tmp_path):
    untrained_sampler().save(tmp_path)
    assert drawn(sampler=ContextSampler.load(tmp_path)) == drawn()
