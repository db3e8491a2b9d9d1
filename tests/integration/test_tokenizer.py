"""Text to ids in the graph, for subwords and for whole words."""

import functools
import types
import unicodedata

import pytest
import tensorflow as tf
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tfpronoun.core.config import TextConfig
from tfpronoun.core.markup import count_placeholders
from tfpronoun.layers.graph import ids
from tfpronoun.recurrent.text.tokenizer import Tokenizer
from trainer.vocabulary import learn_vocabularies

CLASSES = 3
UNKNOWN = ids.FIRST_CLASS + CLASSES
SAME = [
    ("I don't know, it's late.", "I don 't know , it 's late ."),
    ("I don’t know", "I don &apos;t know"),
    ("c’est l'été qu´il aime", "c' est l' été qu' il aime"),
    ("Quoi\xa0? Il pleut\u202f!", "Quoi ? Il pleut !"),
    (unicodedata.normalize("NFD", "Où est le bébé"), "Où est le bébé"),
    ("«\xa0oui\xa0» et “non”", '" oui " et &quot; non &quot;'),
    ("sel&poivre… (peut-être)", "sel &amp; poivre ... ( peut-être )"),
    ("le|DET chat|NOM dormir|VER:pres .|.", "le chat dormir ."),
    ("\ufeffun  cha\xadpeau\tgris\r\n", "un chapeau gris"),
    ("REPLACE pleut, dit-REPLACE_12.", "REPLACE_3 pleut , dit- REPLACE_0 ."),
    ("si|KON REPLACE_1 pleut|VER", "si REPLACE_1 pleut"),
]
LITERALS = ["</s>", "<s>", "<unk>", "<pad>", "OTHER", "NONE", "REPLACED", "replace_1"]


@functools.cache
def vocabulary(units, fold_case):
    texts = [*(text for pair in SAME for text in pair), *LITERALS, "Été ÉTÉ a | b"]
    lines = [types.SimpleNamespace(source=text, plain_target=text.strip) for text in texts]
    config = TextConfig(units=units, vocabulary_size=150, fold_case=fold_case)
    corpus = [(None, line, None) for line in lines]
    return Tokenizer(learn_vocabularies(corpus, len(corpus), config)["target"], config, CLASSES)


@functools.cache
def traced(units, fold_case, placeholders):
    encode = functools.partial(vocabulary(units, fold_case).encode, placeholders=placeholders)
    return tf.function(encode, input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)


def encode(units, *texts, fold_case=True, placeholders=True):
    return traced(units, fold_case, placeholders)(tf.constant(texts, tf.string)).to_list()


def reserved(tokens):
    return [token for token in tokens if token < UNKNOWN]


@pytest.fixture(params=["subwords", "words"], scope="module")
def units(request):
    return request.param


@pytest.mark.parametrize(("raw", "tokenised"), SAME)
def test_raw_and_tokenised_text_give_the_same_ids(units, raw, tokenised):
    first, second = encode(units, raw, tokenised)
    assert first == second
    assert UNKNOWN not in first


def test_ids_decode_to_the_normalised_text(units):
    tokens = encode(units, "C’est l'ÉTÉ, REPLACE_2 pleut… a|b")
    decoded = vocabulary(units, True).decode(tf.constant(tokens)).numpy()[0].decode()
    assert decoded == "c' est l' été , pleut . . . a | b"


def test_case_is_folded_only_if_asked(units):
    assert len(set(map(tuple, encode(units, "été", "Été", "ÉTÉ")))) == 1
    assert len(set(map(tuple, encode(units, "été", "Été", "ÉTÉ", fold_case=False)))) == 3


def test_a_placeholder_is_one_class_token_in_its_place(units):
    (*before, _), (*after, end), whole = encode(units, "si", "pleut", "si REPLACE_1 REPLACE pleut")
    assert whole == [*before, ids.FIRST_CLASS, ids.FIRST_CLASS, *after, end]
    assert end == ids.END


@pytest.mark.parametrize("literal", LITERALS)
def test_a_literal_is_only_a_word(units, literal):
    (tokens,) = encode(units, literal, fold_case=False)
    assert reserved(tokens) == [ids.END]
    assert len(tokens) > 1
    assert UNKNOWN not in tokens


@pytest.mark.parametrize("placeholders", [True, False])
def test_control_characters_are_spaces(units, placeholders):
    texts = [f"il{chr(code)}pleut" for code in (*range(33), 0x7F, 0x85, 0x2028)]
    found = encode(units, *texts, placeholders=placeholders)
    assert found == encode(units, "il pleut") * len(texts)


def test_a_source_has_no_placeholders(units):
    assert reserved(encode(units, "REPLACE_1 it", placeholders=False)[0]) == [ids.END]


def test_blank_unknown_and_no_text(units):
    blank, spaces, unknown = encode(units, "", " \xa0\u200b", "猫")
    assert blank == spaces == [ids.END]
    assert unknown[-2:] == [UNKNOWN, ids.END]
    assert encode(units) == []


PARTS = [
    *("REPLACE", "REPLACE_1", "REPLACE_23", "REP", "LACE", "ＲEPLACE", "_", "＿", "7", "７", "²"),
    *("|", "｜", "|NOM", "|.", "-", ":", "'", "´", "&amp;", "a", "é", "ª", "™", "▁"),
    *(" ", "\xa0", "\n", "\x00", "\x01", "\u200b", "\u200d", "\xad", "\ufeff", "\u0301"),
]
NASTY = st.lists(st.sampled_from(PARTS) | st.characters(codec="utf-8"), max_size=8).map("".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(NASTY, min_size=1, max_size=8))
@example(
    ["REP\u200bLACE", "REPLACE\u200ba", "ＲEPLACE", "REPLACE\u0301", "REPLACE²", "a|REPLACE_1"]
)
def test_the_graph_and_the_reader_count_the_same_placeholders(units, texts):
    for text, tokens in zip(texts, encode(units, *texts), strict=True):
        assert reserved(tokens) == [ids.FIRST_CLASS] * count_placeholders(text) + [ids.END], text
