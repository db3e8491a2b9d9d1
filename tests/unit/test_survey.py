"""Tables that slip, lines that break elsewhere or loop, and texts that do not belong together."""

import itertools
import random
import textwrap

import pytest

import tfpronoun
from tests.checking import FORMATS, Sure, case, po, save, table
from tfpronoun.checking.formats import reading
from tfpronoun.checking.pairing import dictionary
from tfpronoun.checking.sentences import sentence_pairs, split_into_sentences
from tfpronoun.checking.survey import Survey

TASK = tfpronoun.load_task("en-fr")
FARM = [
    tuple(line.split(","))
    for line in case("table-slipped", "aligned.csv")[0].read_text("utf-8").splitlines()[1:]
]
OFFICE = [
    ("The meeting starts at nine.", "La réunion commence à neuf heures."),
    ("It will last all morning.", "Elle durera toute la matinée."),
    ("My sister wrote two letters.", "Ma sœur a écrit deux lettres."),
    ("They never arrived.", "Elles ne sont jamais arrivées."),
    ("The lift is being inspected.", "L'ascenseur est en cours d'inspection."),
    ("It should reopen on Thursday.", "Il devrait rouvrir jeudi."),
    ("Our suppliers raised their prices.", "Nos fournisseurs ont augmenté leurs prix."),
    ("They gave us no warning.", "Ils ne nous ont pas prévenus."),
    ("Somebody left a scarf in the canteen.", "Quelqu'un a laissé une écharpe à la cantine."),
    ("It is blue and rather long.", "Elle est bleue et assez longue."),
    ("Visitors must wear a badge.", "Les visiteurs doivent porter un badge."),
    ("They can get one at the desk.", "Ils peuvent en obtenir un à l'accueil."),
]
EN, FR = (list(side) for side in zip(*FARM, strict=True))


def judged(*paths):
    Survey(bitext := reading.read(*paths)).confirm(TASK)
    pairs = sentence_pairs(itertools.chain(*bitext.documents))
    return [(pair.source.text, pair.target.text) for pair in pairs if not pair.skip]


def in_table(folder, sources, targets):
    rows = itertools.zip_longest(sources, targets, fillvalue="")
    return save(folder, table([("source", "target"), *rows]))


def in_texts(folder, *sides):
    return save(folder, *("\n".join(side) + "\n" for side in sides))


def broken(sentences, *starts):
    bounds = itertools.pairwise([0, *starts, len(sentences)])
    return [" ".join(sentences[start:end]) for start, end in bounds]


def test_the_sound_table_is_paired_row_by_row():
    assert judged(*case("table-slipped", "aligned.csv")) == FARM
    assert not reading.read(*case("table-slipped", "aligned.csv")).notes


def test_the_slipped_table_is_paired_anew():
    assert judged(*case("table-slipped", "slipped.csv")) == FARM[1:]
    (note,) = reading.read(*case("table-slipped", "slipped.csv")).notes
    assert "nothing here translates line 2 of the source" in note.text


def test_the_sorted_table_is_refused():
    with pytest.raises(tfpronoun.InputError, match=r"do not fit together.* 12 rows"):
        tfpronoun.check(Sure("ils"), *case("table-slipped", "sorted.csv"))


@pytest.mark.parametrize("write", [in_table, in_texts])
@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("lost", [0, 3, 6, 10])
@pytest.mark.parametrize("pairs", [FARM, OFFICE], ids=["farm", "office"])
def test_a_lost_cell_costs_only_its_row(tmp_path, write, side, lost, pairs):
    sides = [list(own) for own in zip(*pairs, strict=True)]
    del sides[side][lost]
    assert judged(*write(tmp_path, *sides)) == pairs[:lost] + pairs[lost + 1 :]


@pytest.mark.parametrize("at", [0, 4, 9])
def test_an_inserted_blank_cell_costs_nothing(tmp_path, at):
    assert judged(*in_table(tmp_path, EN, [*FR[:at], "", *FR[at:]])) == FARM


@pytest.mark.parametrize("done", [range(3), range(11), range(0, 12, 3), range(2, 12)])
def test_a_table_that_is_partly_translated_stays_as_it_is(tmp_path, done):
    targets = [text if n in done else "" for n, text in enumerate(FR)]
    assert judged(*in_table(tmp_path, EN, targets)) == [FARM[n] for n in done]


@pytest.mark.parametrize("write", [in_table, in_texts])
@pytest.mark.parametrize("seed", range(5))
def test_a_shuffled_translation_is_refused(tmp_path, write, seed):
    sources, targets = zip(*FARM, *OFFICE, strict=True)
    with pytest.raises(tfpronoun.InputError, match="do not fit together"):
        judged(*write(tmp_path, sources, random.Random(seed).sample(targets, 24)))


@pytest.mark.parametrize("order", [reversed, lambda texts: sorted(texts, key=len)])
@pytest.mark.parametrize("pairs", [FARM, OFFICE], ids=["farm", "office"])
def test_a_column_that_was_sorted_alone_is_refused(tmp_path, order, pairs):
    sources, targets = zip(*pairs, strict=True)
    with pytest.raises(tfpronoun.InputError, match="do not fit together"):
        judged(*in_table(tmp_path, sources, order(targets)))


def test_the_unrelated_texts_are_refused_in_lines():
    with pytest.raises(tfpronoun.InputError, match="4 of the translation's 4 lines") as caught:
        tfpronoun.check(Sure("elles"), *case("unrelated-texts", "en.txt", "fr.txt"))
    assert "fr.txt:1" in str(caught.value)


@pytest.mark.parametrize("kind", ["text", "srt", "csv"])
@pytest.mark.parametrize(("start", "count"), [(0, 4), (4, 4), (8, 4), (2, 6), (0, 12)])
@pytest.mark.parametrize("step", [1, -1])
def test_other_unrelated_texts_are_refused(tmp_path, kind, start, count, step):
    one, other = (own[start : start + count] for own in (FARM, OFFICE)[::step])
    pairs = [(source, target) for (source, _), (_, target) in zip(one, other, strict=True)]
    with pytest.raises(tfpronoun.InputError, match="do not fit together"):
        judged(*save(tmp_path, *FORMATS[kind](pairs)))


@pytest.mark.parametrize("kind", ["text", "csv"])
@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_short_sound_texts_are_paired(tmp_path, kind, count):
    for first in range(0, 24, count):
        pairs = (FARM + OFFICE)[first : first + count]
        assert judged(*save(tmp_path, *FORMATS[kind](pairs))) == pairs


@pytest.mark.parametrize(
    "pair",
    [
        ("It's raining cats and dogs.", "Il pleut des cordes."),
        ("They couldn't care less.", "Ils s'en moquent."),
        ("It's a piece of cake.", "C'est du gâteau."),
        ("It rings a bell.", "Ça me dit quelque chose."),
        ("They are out of stock.", "Elles sont épuisées."),
    ],
)
def test_a_free_translation_of_one_line_is_paired(tmp_path, pair):
    assert judged(*save(tmp_path, *FORMATS["text"]([pair]))) == [pair]


def test_a_language_that_the_word_list_lacks_is_not_taken_for_one_that_it_has():
    italian = ["Le mucche sono scappate dal campo.", "Sono scese al fiume e non sono tornate."]
    assert dictionary.languages(EN[:2], italian) == ("en", None)
    assert dictionary.languages(EN[:2], FR[:2]) == ("en", "fr")


def test_the_paragraph_is_paired_with_the_lines():
    paths = case("paragraph-against-lines", "en.txt", "fr.txt")
    (finding,) = tfpronoun.check(Sure("elle"), *paths).findings
    assert (finding.line, finding.found, finding.suggested) == (2, "Il", "Elle")
    assert finding.source == "It is very bright."


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "breaks",
    [
        ((), range(1, 12)),
        ((6,), range(1, 12)),
        ((), (4, 8)),
        ((4, 8), (3, 9)),
        ((2, 4, 6, 8, 10), (1, 3, 5, 7, 9)),
        ((5,), (2, 7, 11)),
    ],
)
def test_lines_that_break_elsewhere_are_paired_by_sentence(tmp_path, breaks, step):
    sides = (broken(side, *own) for side, own in zip((EN, FR), breaks[::step], strict=True))
    assert judged(*in_texts(tmp_path, *sides)) == FARM


@pytest.mark.parametrize("write", [in_table, in_texts])
@pytest.mark.parametrize("at", [1, 8, 15])
def test_one_sentence_on_the_next_line_keeps_its_source(tmp_path, write, at):
    sources, targets = zip(*FARM, *OFFICE, strict=True)
    sides = [
        broken(side, *(n for n in range(1, 24) if n != joined))
        for side, joined in ((sources, at), (targets, at + 1))
    ]
    assert judged(*write(tmp_path, *sides)) == FARM + OFFICE


@pytest.mark.parametrize(("count", "width"), [(2, 46), (2, 25), (12, 25), (12, 160)])
def test_lines_that_break_within_sentences_are_paired_by_sentence(tmp_path, count, width):
    targets = textwrap.wrap(" ".join(FR[:count]), width)
    assert judged(*in_texts(tmp_path, EN[:count], targets)) == FARM[:count]


def test_a_paragraph_that_is_tokenised_and_lowercased_is_paired(tmp_path):
    pairs = [tuple(text.lower().replace(".", " .") for text in pair) for pair in FARM]
    sources, targets = zip(*pairs, strict=True)
    assert judged(*in_texts(tmp_path, broken(sources), targets)) == pairs


def test_a_line_that_is_repeated_in_a_loop_does_not_get_the_file_refused(tmp_path):
    found = judged(*in_texts(tmp_path, EN, FR[:7] + [FR[6]] * 30 + FR[7:]))
    assert set(FARM) - {FARM[6]} <= set(found) <= set(FARM)


def test_the_runaway_line_does_not_hide_the_finding():
    paths = case("runaway-line", "en.txt", "fr.txt")
    (finding,) = tfpronoun.check(Sure("elles"), *paths).findings
    assert (finding.line, finding.found, finding.suggested) == (5, "Ils", "Elles")


@pytest.mark.parametrize("write", [in_table, in_texts])
@pytest.mark.parametrize("loop", [" et encore," * 80, " Oui, oui." * 80, " la" * 2_000])
@pytest.mark.parametrize(("count", "at"), [(3, 2), (4, 0), (12, 0), (12, 6), (12, 11)])
def test_a_looping_line_costs_only_itself(tmp_path, write, loop, count, at):
    targets = FR[:count]
    targets[at] += loop
    found = judged(*write(tmp_path, EN[:count], targets))
    assert [pair for pair in found if pair[0] != EN[at]] == FARM[:at] + FARM[at + 1 : count]


@pytest.mark.parametrize("blank", ["", " \t\r\n\n", "\ufeff", None])
@pytest.mark.parametrize("kind", ["text", "srt", "vtt", "ass"])
@pytest.mark.parametrize("side", [0, 1])
def test_the_empty_file_is_named(tmp_path, blank, kind, side):
    contents = FORMATS[kind](FARM)
    contents[side] = FORMATS[kind]([])[side] if blank is None else blank
    paths = save(tmp_path, *contents)
    with pytest.raises(tfpronoun.InputError, match="it has no text") as caught:
        tfpronoun.check(Sure("ils"), *paths)
    assert str(caught.value).startswith(f"{paths[side]}: ")


def test_a_file_whose_only_pronoun_has_no_source_is_refused(tmp_path):
    sources = [EN[0], "", EN[2], EN[4], EN[6]]
    with pytest.raises(tfpronoun.InputError, match="no pronoun could be checked"):
        tfpronoun.check(Sure("ils"), *in_table(tmp_path, sources, [*FR[:3], FR[4], FR[6]]))


def test_an_unrelated_unit_has_only_its_own_sentences_as_context(tmp_path):
    second = tuple(" ".join(side[2:4]) for side in (EN, FR))
    (path,) = save(tmp_path, po([FARM[0], second]).replace("a.md:1", "b.md:1"))
    assert [sentence.earlier for sentence in split_into_sentences(reading.read(path), TASK)] == [
        0,
        0,
        1,
    ]
