"""The graph's NFKC is that of `NormalizeUTF8`, on which released jobs were trained."""

import itertools
import random
import sys
import unicodedata

import pytest
import tensorflow as tf
import tensorflow_text

from tfpronoun.recurrent.text.normal_form import nfkc

CHARACTERS = [
    chr(code)
    for code in range(sys.maxunicode + 1)
    if unicodedata.category(chr(code)) not in ("Cc", "Cs")
]
MARKS = [c for c in CHARACTERS if unicodedata.combining(c)]
DECOMPOSING = [c for c in CHARACTERS if unicodedata.decomposition(c)]


def assert_same(texts):
    texts = tf.constant(list(texts), tf.string)
    found, expected = nfkc(texts), tensorflow_text.normalize_utf8(texts, "NFKC")
    assert found.shape == expected.shape
    assert [text.decode() for text in texts[found != expected][:5].numpy()] == []


def test_every_code_point():
    assert_same(CHARACTERS)


def test_every_decomposition_and_the_usual_marks_after_each_character_that_has_one():
    marks = ["\u0301", "\u0308", "\u0323", "\u0327\u0301", "\u0302\u0323", "\u0345", "\u3099", "ﾞ"]
    assert_same(map("".join, itertools.product(DECOMPOSING, marks)))
    assert_same(unicodedata.normalize("NFKD", c) for c in DECOMPOSING)


def test_every_mark_after_a_letter_and_hangul_from_its_letters():
    assert_same(map("".join, itertools.product("aEıſǆﬁαｶ¨", MARKS, ["", "\u0323"])))
    assert_same(map("".join, itertools.product("ᄀㄱﾡ㉠가", "ᅡㅏￂ", ["", *"ᆨㄳﾣ"])))


def test_mixed_text():
    choose = random.Random(0)
    kinds = [MARKS, DECOMPOSING, "ae \\\ufdd0\uffff\ufeff\ufffd▁\U0001ccd6"]
    assert_same(
        "".join(choose.choice(choose.choice(kinds)) for _ in range(choose.randrange(12)))
        for _ in range(20_000)
    )


@pytest.mark.parametrize("texts", [[], [""], ["", "a", ""], ["…"], ["", "……", "", "a…b"]])
def test_empty_rows_and_batches(texts):
    assert_same(texts)
