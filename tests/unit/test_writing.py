"""Finished text: spacing, elision and capitals."""

import pytest

from tests.helpers import SHARED, needs_shared
from tfpronoun.core import markup
from tfpronoun.core.tasks import OTHER
from tfpronoun.data import taskfile
from tfpronoun.data.tasks import load_task
from tfpronoun.languages.writing import (
    OTHER_MARK,
    detokenize,
    finish,
    restore_case,
    without_shouting,
)


@pytest.mark.parametrize(
    ("target", "classes", "expected"),
    [
        ("REPLACE_0 est un melon .", "ce", "C'est un melon."),
        ("REPLACE_0 sont des melons .", "ce", "Ce sont des melons."),
        ("Non , REPLACE n' est pas mûr .", "ce", "Non, ce n'est pas mûr."),
        ("Oui , REPLACE a été long .", "ce", "Oui, ç'a été long."),
        ("REPLACE a été long .", "ce", "Ç'a été long."),
        ("REPLACE a été long .", "ça", "Ça a été long."),
        ("Voilà REPLACE en quoi je crois .", "ce", "Voilà ce en quoi je crois."),
        ("Je vois que REPLACE dorment .", "elles", "Je vois qu'elles dorment."),
        ("Parce qu' REPLACE sera cuit .", "ce", "Parce que ce sera cuit."),
        ("Parce qu' REPLACE est cuit .", "ce", "Parce que c'est cuit."),
        ("Je vois qu' REPLACE brûle .", "cela", "Je vois que cela brûle."),
        ("Je vois qu’REPLACE brûle.", "cela", "Je vois que cela brûle."),
        ("Si REPLACE fond , tant pis .", "il", "S'il fond, tant pis."),
        ("S' REPLACE fond , tant pis .", "elle", "Si elle fond, tant pis."),
        ("Ris si l' REPLACE chante .", "on", "Ris si l'on chante."),
        ("Ris si l' REPLACE chante .", "il", "Ris s'il chante."),
        ("L' REPLACE chante .", "elle", "Elle chante."),
        ("Ris lorsque REPLACE chante .", "on", "Ris lorsqu'on chante."),
        ("La musique REPLACE aime ça .", "il", "La musique il aime ça."),
        ("Parle de REPLACE .", "elle", "Parle d'elle."),
        ("Où a - t - REPLACE dormi ?", "il", "Où a-t-il dormi ?"),
        ("Où a -t- REPLACE dormi ?", "elle", "Où a-t-elle dormi ?"),
        ("Où a-REPLACE dormi ?", "on", "Où a-t-on dormi ?"),
        ("Où sera-t-REPLACE ?", "ce", "Où sera-ce ?"),
        ("Est - REPLACE en bois ?", "ce", "Est-ce en bois ?"),
        ("Un melon - REPLACE est mûr .", "il", "Un melon - il est mûr."),
        ("Goûte ! REPLACE est mûr . REPLACE fond .", "il il", "Goûte ! Il est mûr. Il fond."),
        ('Zoé dit : " REPLACE est mûr . "', "ce", 'Zoé dit : "C\'est mûr."'),
        ("« REPLACE dort » , dit Zoé .", "elle", "« Elle dort », dit Zoé."),
        ("Zoé dit : « REPLACE dort . »", "il", "Zoé dit : « Il dort. »"),
        ("- REPLACE dort ? - REPLACE lit .", "il il", "- Il dort ? - Il lit."),
        ("Un détail : REPLACE dort .", "il", "Un détail : il dort."),
        ('Le mot " melon " REPLACE amuse .', "cela", 'Le mot "melon" cela amuse.'),
        ("Euh ... REPLACE dort .", "il", "Euh... il dort."),
        ("Je sais qu' REPLACE_3 dort .", "OTHER", "Je sais qu'[OTHER] dort."),
        ("REPLACE_0 dormir|VER ici|ADV .|.", "ils", "Ils dormir ici."),
        ("J&apos; ai 3 , 4 melons ( ou 5 ) .", "", "J'ai 3, 4 melons (ou 5)."),
        ('L\' " ami " dort .', "", 'L\'"ami" dort.'),
        ("", "", ""),
    ],
)
def test_french(target, classes, expected):
    assert finish(target, classes.split(), "fr") == expected


def test_other_languages():
    assert finish("REPLACE 's wet , isn 't REPLACE ?", ["it", "it"], "en") == "It's wet, isn't it?"
    assert finish("The hens ' eggs do n't roll .", [], "en") == "The hens' eggs don't roll."
    assert finish("Er rief : „ REPLACE taut ! “", ["es"], "de") == "Er rief: „Es taut!“"
    assert finish("REPLACE dorme , no ?", ["lui"], "it") == "Lui dorme, no?"


def test_one_class_per_placeholder():
    with pytest.raises(ValueError, match="2 classes for 1 placeholders"):
        finish("REPLACE dort .", ["il", "il"], "fr")


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "est - ce que c' est 3 , 5 kilos ?", "est-ce que c'est 3,5 kilos ?"),
        ("fr", "aujourd' hui , a - t - il ri . . .", "aujourd'hui, a-t-il ri..."),
        ("fr", 'un " melon " - - à 10 : 30 .', 'un "melon" -- à 10:30.'),
        ("en", "i don' t owe $ 3 . 5 or 1 , 000 !", "i don't owe $3.5 or 1,000!"),
        ("en", "the hens' eggs ( 40 % ) hatch", "the hens' eggs (40%) hatch"),
        ("en", "it ended in 1999 . 12 hens left .", "it ended in 1999. 12 hens left."),
        ("de", "wie geht' s ?", "wie geht's?"),
    ],
)
def test_detokenize(language, text, expected):
    assert detokenize(text, language) == expected


@pytest.mark.parametrize(
    ("text", "source", "expected"),
    [
        ("zoé aime lyon. elle rit.", "So Zoé loves Lyon .", "Zoé aime Lyon. Elle rit."),
        ("l'iphone de la nasa", "NASA 's iPhone", "L'iPhone de la NASA"),
        ("ici on dort", "On Monday we sleep . On time .", "Ici on dort"),
        ("il a 3.5 points", "He got an A", "Il a 3.5 points"),
        ("il dit : « oui. »", "HE SAYS IL", "Il dit : « Oui. »"),
        ("« quoi ? » dit-il.", "", "« Quoi ? » dit-il."),
    ],
)
def test_restore_case(text, source, expected):
    assert restore_case(text, source) == expected


def test_english_i():
    assert restore_case("so i'm late", "", language="en") == "So I'm late"


@needs_shared
def test_pronouns_are_written_as_the_translators_wrote_them():
    path = SHARED / "discomt2015" / "teddev.tsv"
    lines = [
        line for line in taskfile.read_task_file(path, load_task("en-fr-2015")) if line.classes
    ]
    same = 0
    for line in lines:
        pairs = zip(line.classes, line.removed, strict=True)
        original = markup.fill(line.target, (OTHER_MARK if c == OTHER else w for c, w in pairs))
        written = finish(line.target, line.classes, "fr")
        same += written.replace(" ", "") == original.replace(" ", "")
    # The other five have `ca` for `ça`, or a capital after a comma or a colon.
    assert (same, len(lines)) == (523, 528)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("- IL EST LÀ.", "- Il est là."),
        ("DIE STRAßE IST NASS.", "Die straße ist nass."),
        ("IT IS %s OR {name}", "It is %s or {name}"),
        ("It is in the EU.", "It is in the EU."),
        ("İZMİR", "İZMİR"),  # In small letters it would be longer.
        ("42", "42"),
    ],
)
def test_capitals_are_read_as_an_ordinary_sentence(text, plain):
    assert without_shouting(text) == plain
