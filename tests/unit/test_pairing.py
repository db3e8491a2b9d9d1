"""Pairing by content: times that differ, lines that slip, and files that do not belong together."""

import itertools
import random

import numpy as np
import pytest

import tfpronoun
from benchmarks.checking.damage import Subtitles
from tests.checking import Sure, save, srt
from tests.helpers import ROOT
from tfpronoun.checking.formats import reading, sentences
from tfpronoun.checking.formats.bitext import Skip
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.pairing import content, lattice
from tfpronoun.checking.sentences import sentence_pairs

CASES = ROOT / "tests" / "cases" / "reading"


def case(name, target="fr.*"):
    return [next((CASES / name).glob(pattern)) for pattern in ("en.*", target)]


def read(*sides, doc_ids=None):
    texts = (side if isinstance(side, str) else "\n".join(side) + "\n" for side in sides)
    return reading.pair(*map(Original, ("en", "fr"), texts), doc_ids)


def judged(bitext):
    pairs = sentence_pairs(itertools.chain(*bitext.documents))
    return [(pair.source.text, pair.target.text) for pair in pairs if not pair.skip]


def story(count, seed=0):
    """Sentences in two made-up languages, which share a fifth of their words."""
    rng = random.Random(seed)
    words = ["".join(rng.choices("abdefgilmnoprstu", k=rng.randint(4, 8))) for _ in range(300)]
    translated = {word: word if k % 5 == 0 else word[::-1] for k, word in enumerate(words)}
    pairs = []
    for _ in range(count):
        own, mark = rng.choices(words, k=rng.randint(2, 16)), rng.choice("...?")
        sides = (own, [translated[word] for word in own])
        pairs.append(tuple(" ".join(side).capitalize() + mark for side in sides))
    return pairs


def columns(pairs):
    return [list(side) for side in zip(*pairs, strict=True)]


def test_drifting_subtitles_pair_as_those_with_the_same_times():
    drifting = reading.read(*case("subtitle-drift"))
    same = reading.read(*case("subtitle-drift", "same-times.fr.srt"))
    assert len(judged(same)) == 60 and not same.notes
    assert judged(drifting) == judged(same)
    assert [note.kind for note in drifting.notes] == ["drift"]
    assert "4.3% slower" in drifting.notes[0].text and "23.976 against 25" in drifting.notes[0].text


def test_an_offset_is_removed_and_reported():
    paths = case("offset-silent")
    texts = [path.read_text("utf-8").splitlines()[2::4] for path in paths]
    bitext = reading.read(*paths)
    assert judged(bitext) == list(zip(*texts, strict=True))
    assert [note.kind for note in bitext.notes] == ["offset"]
    assert "4.5 s later" in bitext.notes[0].text


def test_a_missing_line_costs_no_pronoun():
    paths = case("text-slipped")
    assert tfpronoun.check(Sure("ils"), *paths).pronouns == 30
    sources, targets = (path.read_text("utf-8").strip().splitlines() for path in paths)
    bitext = reading.read(*paths)
    assert judged(bitext) == list(zip(sources[:2] + sources[3:], targets, strict=True))
    assert [(note.kind, note.line) for note in bitext.notes] == [("slip", 3)]


@pytest.mark.parametrize(
    ("name", "answer", "source"),
    [
        ("sentence-ends-in-number", "elles", "They went down to the river."),
        ("wrapped-markdown", "elle", "It starts when the tank is empty and stops when the tank"),
        ("one-long-cue-refuses-file", "elle", "It contains two cables."),
    ],
)
def test_the_pronoun_has_its_own_source(name, answer, source):
    (finding,) = tfpronoun.check(Sure(answer), *case(name)).findings
    assert finding.suggested.lower() == answer and finding.source.startswith(source)


def test_an_overlong_cue_costs_only_itself():
    bitext = reading.read(*case("one-long-cue-refuses-file"))
    assert [pair.skip for pair in bitext.documents[0]] == [Skip.TOO_LONG, None, None]
    assert [(note.kind, note.line) for note in bitext.notes] == [("cue", 2)]


@pytest.mark.parametrize(
    ("text", "following", "ends"),
    [
        ("They are in barn 12.", "They left.", True),
        ("We need a plan B.", "It is late.", True),
        ("So do I.", "It is late.", True),
        ("Sie kam am 12.", "Tag an.", False),
        ("Bis 3.", "Oktober.", False),
        ("I met John F.", "Kennedy.", False),
        ("Voici M.", "Dupont.", False),
    ],
)
def test_a_full_stop_after_a_number_or_a_letter(text, following, ends):
    assert sentences.is_complete(text, following) == ends


@pytest.mark.parametrize("seed", range(3))
def test_subtitles_with_an_offset_a_drift_and_breaks(seed):
    pairs = story(150, seed)
    files = Subtitles(offset=60, rates=(25 / 23.976,), breaks=2)(pairs, random.Random(seed))
    bitext = read(*(file.text for file in files))
    whole = [" ".join(side) for side in columns(pairs)]
    assert [" ".join(side) for side in columns(judged(bitext))] == whole
    assert len(set(judged(bitext)) & set(pairs)) > 130
    assert [note.kind for note in bitext.notes] == ["drift", "offset", "cut", "cut"]


def test_a_cue_on_one_side_only_is_not_judged():
    sources, targets = columns(pairs := story(40))
    times = [(4 * n, 4 * n + 3) for n in range(40)]
    bitext = read(
        srt(sources[:9] + sources[10:], times[:9] + times[10:]),
        srt(targets[:29] + targets[30:], times[:29] + times[30:]),
    )
    assert judged(bitext) == pairs[:9] + pairs[10:29] + pairs[30:]
    assert not bitext.notes


def test_captions_without_punctuation_pair_with_sentences():
    sources, targets = columns(story(30))
    sources = [text[:-1].lower() for text in sources]
    passages = [[" ".join(side[k : k + 6]) for k in range(0, 30, 6)] for side in (sources, targets)]
    assert columns(judged(read(srt(sources), srt(targets)))) == passages


def test_text_recovers_although_both_files_have_as_many_lines():
    sources, targets = columns(pairs := story(80))
    targets[60:60] = ["Une note de la traductrice, sur tout autre chose."] * 2
    targets[40:42] = [" ".join(targets[40:42])]
    del targets[10]
    bitext = read(sources, targets)
    assert judged(bitext) == pairs[:10] + pairs[11:]
    assert [note.line for note in bitext.notes] == [11, 40, 59]


@pytest.mark.parametrize("lost", [slice(100, 160), slice(100, None), slice(0, 150)])
def test_text_recovers_after_a_long_gap(lost):
    sources, targets = columns(pairs := story(250))
    del targets[lost], pairs[lost]
    found = judged(read(sources, targets))
    assert set(found) <= set(pairs) and len(found) >= len(pairs) - 1


@pytest.mark.parametrize("side", [0, 1])
def test_document_ids_follow_the_file_that_has_every_line(side, tmp_path):
    sides = columns(pairs := story(40))
    del sides[side][5]
    (ids,) = save(tmp_path, "a\n" * 20 + "b\n" * 20)
    _, second = read(*sides, doc_ids=ids).documents
    assert [(one.text, other.text) for one, other in second] == pairs[20:]


def test_parallel_lines_stay_as_they_are_beside_blank_ones():
    sources, targets = columns(pairs := story(30))
    sources[4] = targets[4] = targets[9] = sources[10] = ""
    bitext = read(sources, targets)
    assert judged(bitext) == pairs[:4] + pairs[5:9] + pairs[11:] and not bitext.notes


@pytest.mark.parametrize("write", [list, srt])
def test_unrelated_files_are_doubtful(write):
    sources, targets = columns(story(60))
    bitext = read(write(sources[:30]), write(targets[30:]))
    assert not judged(bitext) and not bitext.notes


def test_an_unrelated_stretch_is_doubtful_and_the_rest_is_not():
    sources, targets = columns(pairs := story(130))
    targets[40:70] = targets[100:]
    found = set(judged(read(sources[:100], targets[:100])))
    assert found >= {*pairs[:38], *pairs[72:100]} and len(found - set(pairs)) <= 2


@pytest.mark.parametrize("write", [list, srt])
@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_short_files_that_are_fine_are_sure(write, count):
    lines = [path.read_text("utf-8").splitlines()[2::4] for path in case("offset-silent")]
    for first in range(0, 16, count):
        sides = [side[first : first + count] for side in lines]
        assert columns(judged(read(*map(write, sides)))) == sides


def test_the_search_grows_with_the_length_and_no_faster():
    def cells(count):
        lines = [f"Line {n}." for n in range(count)]
        return content.Aligner(lines, lines[:50] + lines[80:], content.LINES).band().size

    assert cells(5_000) < 11 * cells(500)


def test_the_search_agrees_with_an_enumeration_of_all_paths():
    priors, rng = content.SENTENCES, np.random.default_rng(0)
    band = lattice.Band(np.zeros(4), np.full(4, 4), 4)
    evidence = {shape: rng.normal(0, 2, band.size) * all(shape) for shape in priors}

    def paths(i, j):
        if (i, j) == (0, 0):
            yield [], 1.0
        for (a, b), prior in priors.items():
            for links, weight in paths(i - a, j - b) if a <= i and b <= j else ():
                link = (range(i - a, i), range(j - b, j))
                yield [*links, link], weight * prior * np.exp(evidence[a, b][5 * j + i])

    every = list(paths(4, 3))
    total = sum(weight for _, weight in every)
    links, found = lattice.search(band, priors, evidence.__getitem__)
    assert [link[:2] for link in links] == max(every, key=lambda path: path[1])[0]
    assert found == pytest.approx(np.log(total), abs=1e-4)
    for link in (link for link in links if all(link.shape)):
        chances = [
            sum(w for own, w in every if any(j in t and {*s} & {*link.sources} for s, t in own))
            for j in link.targets
        ]
        assert link.confidence == pytest.approx(min(chances) / total, abs=1e-4)
