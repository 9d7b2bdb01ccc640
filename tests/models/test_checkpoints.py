import os
from pathlib import Path

import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from ohae.corpora.published import fetch
from ohae.errors import OhaeError
from ohae.models.encoder.checkpoints import prepare_encoder
from ohae.models.encoder.scorer import EncoderScorer
from ohae.models.settings import Architecture, EncoderSettings
from support import checkpoints


def prepare(checkpoint, folder, **settings):
    prepare_encoder(EncoderSettings(checkpoint=str(checkpoint), **settings), folder)
    return AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)


@pytest.mark.parametrize("kind", ["multilingual", "klue_bert"])
def test_trimming_changes_neither_tokens_nor_hidden_states_of_korean_text(tmp_path, kind):
    checkpoint = checkpoints.BUILDERS[kind](tmp_path / "checkpoint")
    whole, trimmed = prepare(checkpoint, tmp_path / "whole"), prepare(checkpoint, tmp_path / "cut", latin_pieces=1)
    for text in checkpoints.sample_lines()[1:60]:
        assert whole[0].tokenize(text) == trimmed[0].tokenize(text)
    before, after = (
        model(**tokenizer("오늘 여자 2020!!", return_tensors="pt"))[0] for tokenizer, model in (whole, trimmed)
    )
    torch.testing.assert_close(before, after)


def test_trimming_drops_other_scripts_and_rare_latin_pieces_but_spells_them_out(tmp_path):
    tokenizer, model = prepare(checkpoints.multilingual(tmp_path / "checkpoint"), tmp_path / "cut", latin_pieces=2)
    kept = tokenizer.get_vocab()
    assert {"▁the", "▁hello", "▁여자", "▁2020", "!!", "м"} <= kept.keys()
    assert not {"▁мир", "▁rare"} & kept.keys()
    assert tokenizer.unk_token_id not in tokenizer("мир rare").input_ids
    assert model.get_input_embeddings().num_embeddings == len(kept)


@pytest.mark.skipif(not os.environ.get("OHAE_TEST_REAL"), reason="set OHAE_TEST_REAL=1 to download BEEP! and MiniLM")
def test_trimmed_minilm_reads_every_beep_comment_as_before(tmp_path):
    name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    trimmed, _ = prepare(name, tmp_path / "cut", layers=1, latin_pieces=8000)
    whole = AutoTokenizer.from_pretrained(name)
    assert len(trimmed) < len(whole) / 8
    for record in fetch("beep", Path(tmp_path)):
        before, after = whole.tokenize(record.text), trimmed.tokenize(record.text)
        assert trimmed(record.text).input_ids.count(trimmed.unk_token_id) <= whole(record.text).input_ids.count(3)
        if all(not c.isalpha() or "ᄀ" <= c <= "ᇿ" or "ㄱ" <= c <= "ㆎ" or "가" <= c <= "힣" for c in record.text):
            assert before == after


def test_the_first_layers_are_kept_with_their_weights(tmp_path):
    checkpoint = checkpoints.klue_bert(tmp_path / "checkpoint")
    _, model = prepare(checkpoint, tmp_path / "cut", layers=1)
    [layer] = model.encoder.layer
    original = AutoModel.from_pretrained(checkpoint).encoder.layer[0]
    torch.testing.assert_close(layer.state_dict(), original.state_dict())


def test_kobert_gets_cls_first_and_whole_syllables(tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(checkpoints.prepared("kobert", tmp_path))
    tokens = tokenizer.convert_ids_to_tokens(tokenizer("오늘 친구와").input_ids)
    assert (tokens[0], "".join(tokens[1:-1]), tokens[-1]) == ("[CLS]", "▁오늘▁친구와", "[SEP]")


def test_kobert_through_its_declared_tokenizer_is_refused_by_name(tmp_path):
    with pytest.raises(OhaeError, match=r"kobert-checkpoint reads \d+% of Korean text as unknown"):
        checkpoints.prepared("kobert", tmp_path, tokenizer="auto")


def test_a_tokenizer_without_hangul_is_refused_by_name(tmp_path):
    with pytest.raises(OhaeError, match="english reads 100% of Korean"):
        prepare(checkpoints.klue_bert(tmp_path / "english", characters="abc"), tmp_path / "out")


def test_a_checkpoint_that_cannot_be_loaded_is_named(tmp_path):
    with pytest.raises(OhaeError, match=r"cannot load the checkpoint .*absent"):
        prepare(tmp_path / "absent", tmp_path / "out")


def test_more_layers_than_there_are_is_refused(tmp_path):
    with pytest.raises(OhaeError, match="layers is 3, but it has 2"):
        checkpoints.prepared("klue_bert", tmp_path, layers=3)


def test_a_saved_encoder_is_a_checkpoint_with_its_tuned_weights(tmp_path):
    architecture = Architecture(pooling="mean", head="linear", dropout=0)
    model = EncoderScorer(checkpoints.prepared("klue_bert", tmp_path), architecture, ["hate"])
    with torch.no_grad():
        model.network.transformer.embeddings.LayerNorm.bias += 1
    model.save(tmp_path / "saved")
    _, again = prepare(tmp_path / "saved", tmp_path / "again")
    for name, value in model.network.transformer.state_dict().items():
        assert torch.equal(value, again.state_dict()[name])
