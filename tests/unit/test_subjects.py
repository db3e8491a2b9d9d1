"""`prepare` for subjects: anchors by rule and by parser, English subjects, and lemmas.

In the sentences, `*` marks each anchor.
"""

import dataclasses
import sys

import pytest

from tfpronoun.core.errors import InputError
from tfpronoun.data.preparation import finders, parsing
from tfpronoun.data.preparation.anchors import Anchor, in_pieces
from tfpronoun.data.preparation.finders import choose_finder
from tfpronoun.data.preparation.links import parse_links
from tfpronoun.data.preparation.placeholders import place
from tfpronoun.data.preparation.prepare import lemmatiser, prepare
from tfpronoun.data.taskfile import read_task_file
from tfpronoun.data.tasks import load_task
from tfpronoun.languages.es import verbs


def changed(task, **keys):
    return dataclasses.replace(load_task(task), **keys)


def marked(find, sentence):
    """The sentence with the finder's marks in place of its own."""
    words = sentence.replace("*", "").split()
    indices = {anchor.position for anchor in find([words])[0]}
    return " ".join("*" * (i in indices) + word for i, word in enumerate(words))


@pytest.fixture
def warnings(monkeypatch):
    given = []
    monkeypatch.setattr(finders.logging, "warning", lambda text, *args: given.append(text % args))
    return given


@pytest.mark.parametrize(
    ("task", "sentence"),
    [
        ("en-fr", "*It leaks , so *they fix it ."),
        ("en-fr", "I fear *it really is rust"),
        ("en-fr", "Half of it is rust"),
        ("en-fr", "Does *it whistle , or doesn 't *it ?"),
        ("en-fr", "Is *it tin ?"),
        ("en-fr", "She does it daily ."),
        ("en-fr", "That 's it ."),
        ("de-en", "*Er putzt es , weil *es rostet ."),
        ("de-en", "Gestern hat *sie es geputzt"),
        ("de-en", "Heute putzen wir sie"),
        ("de-en", "Der Kessel ist für sie"),
        ("de-en", "Anna nahm das Ei und kochte es"),
        ("de-en", "Zeit , sie zu wiegen"),
        ("fr-en", "*Elle chante avec elles , et *ils dansent ."),
        ("fr-en", "C' est elle qui siffle"),
        ("fr-en", "Qui , elle ?"),
        ("fr-en", "Siffle - *elle ?"),
        ("es-en", "*Compraron pan porque no lo *tenían ."),
        ("es-en", "Ella *vende ollas"),
        ("es-en", "Creo que *hay sopa"),
        ("es-en", "La olla hierve y silba"),
        ("es-en", "La olla vieja , hierve"),
        ("es-en", "Veo la olla que hierve"),
        ("es-en", "La olla de ella hierve"),
        ("es-en", "Compramos pan , dije , para cenar"),
        ("es-en", "Hace dos semanas , *hervía"),
        ("es-en", "Cocinaba yo"),
        *((task, empty) for task in ("en-fr", "de-en", "fr-en", "es-en") for empty in ("", ",")),
    ],
)
def test_rules(task, sentence):
    assert marked(choose_finder(load_task(task), "rule"), sentence) == sentence


@pytest.mark.parametrize(
    ("sentence", "excluded"),
    [
        *((f"*{verb}", True) for verb in ("lavé", "herví", "lavas", "lavo", "obtuve", "he", "soy")),
        *((f"*{verb}", False) for verb in ("lavó", "esté", "obtuvo", "dio", "es", "son", "hay")),
        ("yo ya no la *lavaba", True),
        ("la *lavaba yo", True),
        ("*dice yo lavo", False),
        ("*hace unos tres meses", True),
        ("desde *hace bastante", True),
        ("*hace poco silbó", True),
        ("*hace mucho frío", False),
        ("*hace buen tiempo", False),
        ("*hace sopa cada día", False),
        ("*hace sopa , dos días", False),
        ("lo *hace dos horas", False),
    ],
)
def test_words_that_exclude_a_spanish_verb(sentence, excluded):
    index = sentence[: sentence.index("*")].count(" ")
    assert verbs.is_excluded(sentence.replace("*", "").split(), index) == excluded


def test_a_spanish_clause_holds_its_pronoun_and_participle():
    find = choose_finder(load_task("es-en"), "rule")
    assert find([["Ella", "lo", "ha", "lavado"]]) == [[Anchor(2, (0, 2, 3))]]


@pytest.mark.parametrize(
    ("language", "words", "sentence"),
    [
        ("en-GB", "She her you this", "*You gave her this pot , but *she says *this is for you"),
        ("de", "man ihn", "*Man putzt ihn"),
        ("fr", "on vous lui", "*On vous parle de lui , et *vous riez"),
        ("es", "ella lo", "*Ella lo compra para ella"),
    ],
)
def test_rules_for_a_users_words(language, words, sentence):
    task = changed("en-fr", source_language=language, source_words=tuple(words.split()))
    assert marked(choose_finder(task, "rule"), sentence) == sentence


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"source_language": "nl"}, "language 'nl'.*nl_core_news_sm.*`subjects_only: false`"),
        ({"source_words": ("it", "kettle")}, "when 'kettle' is a subject.*`subjects_only: false`"),
        ({"dropped_subjects": True}, "dropped subjects in .*'en'.*`dropped_subjects: false`"),
        ({"source_words": ()}, "has no source_words"),
    ],
)
def test_tasks_without_a_rule(keys, message):
    with pytest.raises(InputError, match=message):
        choose_finder(changed("en-fr", **keys), "rule")


def test_a_task_with_objects_needs_no_rule():
    task = changed("en-fr", source_language="nl", source_words=("het",), subjects_only=False)
    assert marked(choose_finder(task, None), "Ik zie het") == "Ik zie *het"


def test_without_spacy_the_rule_stands_in_and_says_so(monkeypatch, warnings):
    monkeypatch.setitem(sys.modules, "spacy", None)
    task = load_task("en-fr")
    choose_finder(task, "rule")
    assert not warnings
    assert marked(choose_finder(task, None), "It likes it") == "*It likes it"
    assert len(warnings) == 1 and "a rule stands in" in warnings[0]
    with pytest.raises(InputError, match=r"pip install .spacy.*--parser rule"):
        choose_finder(task, "en_core_web_sm")


def test_an_overlong_line_is_searched_in_pieces():
    def last_words(sentences):
        assert all(0 < len(words) <= 1024 for words in sentences)
        return [[Anchor(len(words) - 1, (0,))] for words in sentences]

    found = in_pieces(last_words)([["a"] * 1030, [], ["b"]])
    assert found == [[Anchor(1023, (0,)), Anchor(1029, (1024,))], [], [Anchor(0, (0,))]]


@pytest.fixture
def spacy():
    return pytest.importorskip("spacy", reason="the `languages` extra is not installed")


@pytest.fixture
def parse_as(spacy, monkeypatch):
    """Runs `Parser` on a given parse: `word/head/label`, and a fourth field for some words."""
    kinds = {
        "": ("NOUN", ""),
        "3": ("VERB", "Person=3|VerbForm=Fin"),
        "1": ("VERB", "Person=1|VerbForm=Fin"),
        "part": ("VERB", "VerbForm=Part"),
        "pron": ("PRON", "Person=3|PronType=Prs"),
        "you": ("PRON", "Person=2|PronType=Prs"),
        "polite": ("PRON", "Person=2|Polite=Form|PronType=Prs"),
    }

    def parse_as(task, parse):
        task = load_task(task)
        rows = [(*token.split("/"), "")[:4] for token in parse.split()]
        words, heads, labels, names = map(list, zip(*rows, strict=True))
        pos, morphs = map(list, zip(*(kinds[name] for name in names), strict=True))
        pipeline = spacy.Language(spacy.Vocab(lex_attr_getters={spacy.attrs.LOWER: str.lower}))
        doc = spacy.tokens.Doc(
            pipeline.vocab, words, heads=list(map(int, heads)), deps=labels, pos=pos, morphs=morphs
        )
        pipeline.lang, pipeline.has_pipe = task.source_language, lambda name: True
        pipeline.pipe = lambda documents, **_: [doc for _ in documents]
        monkeypatch.setattr(spacy, "load", lambda *_, **__: pipeline)
        return parsing.Parser(task, "given")([words])[0]

    return parse_as


@pytest.mark.parametrize(
    ("task", "parse", "anchors"),
    [
        ("en-fr", "It/1/nsubj dents/1/ROOT it/1/dobj", [(0, ())]),
        ("en-fr", "They/1/dobj dent/1/ROOT it/1/dobj", [(0, ())]),
        ("de-en", "Sie/1/oa wundert/1/ROOT es/1/ep", [(2, ())]),
        ("es-en", "Hierve/0/ROOT/3", [(0, (0,))]),
        ("es-en", "Hiervo/0/ROOT/1", []),
        ("es-en", "Ella/2/nsubj/pron ha/2/aux/3 comido/2/ROOT/part", [(1, (0, 1, 2))]),
        ("es-en", "Es/1/cop/3 cobre/1/ROOT", [(0, (0,))]),
        ("es-en", "Ana/1/nsubj come/1/ROOT/3 y/3/cc bebe/1/conj/3", []),
        ("es-en", "Él/1/nsubj/pron come/1/ROOT/3 bebe/1/conj/3", [(1, (0, 1)), (2, (2,))]),
        ("es-en", "Herví/0/ROOT/3", []),
        ("es-en", "Friega/0/ROOT/3 tú/0/nsubj/you", []),
        ("es-en", "Usted/1/nsubj/polite friega/1/ROOT/3", [(1, (0, 1))]),
        ("es-en", "Comen/0/ROOT/3 él/0/nsubj/pron y/3/cc Ana/1/conj", []),
        ("es-en", "Ana/2/obj no/2/advmod friega/2/ROOT/3", []),
        ("es-en", "Lunes/2/obl santo/0/amod ayuna/2/ROOT/3", [(2, (2,))]),
        ("es-en", "Sopa/1/obj hay/1/ROOT/3", [(1, (1,))]),
        ("es-en", "Olla/0/ROOT que/2/obj tiene/0/acl/3 tapa/2/obj", []),
        ("es-en", "Olla/0/ROOT que/2/obj tiene/0/acl/3", [(2, (2,))]),
    ],
)
def test_anchors_of_a_given_parse(parse_as, task, parse, anchors):
    assert parse_as(task, parse) == anchors


@pytest.mark.parametrize(
    ("task", "sentence"),
    [
        ("en-fr", "*It doesn 't work , so I sold it ."),
        ("es-en", "Mi hermana tiene un perro , pero creo que *es muy viejo ."),
    ],
)
def test_installed_pipelines(task, sentence):
    task = load_task(task)
    if parsing.installed_parser(task.source_language) is None:
        pytest.skip(f"no spaCy pipeline for {task.source_language} is installed")
    assert marked(choose_finder(task, None), sentence) == sentence


def test_dropped_subjects_need_a_morphologizer(spacy, monkeypatch):
    pipeline = spacy.blank("es")
    pipeline.add_pipe("parser")
    monkeypatch.setattr(spacy, "load", lambda *_, **__: pipeline)
    with pytest.raises(InputError, match=r"bare: .*no morphologizer.*`dropped_subjects`.*`rule`"):
        choose_finder(load_task("es-en"), "bare")
    choose_finder(changed("en-fr", source_language="es"), "bare")


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent", "no spaCy pipeline"), ("pytest", "no spaCy pipeline"), ("blank:en", "not parse")],
)
def test_bad_parsers(spacy, name, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}.*en_core_web_sm"):
        choose_finder(load_task("en-fr"), name)


@pytest.mark.parametrize(
    ("target", "links", "expected"),
    [
        ("It boils", "0-0 0-1", "it|It|REPLACE_0 boils"),
        ("They really do boil", "0-3", "they|They|REPLACE_0 really do boil"),
        ("Is it hot ?", "0-0 1-2", "it|it|Is REPLACE_0 hot ?"),
        ("Boil it", "0-0", "OTHER|NONE|REPLACE_0 Boil it"),
        ("you , boil", "0-2", "OTHER|NONE|you , REPLACE_0 boil"),
        ("you say we boil", "0-3", "OTHER|we|you say REPLACE_0 boil"),
        ("that boils", "0-1 1-0", "OTHER|NONE|that REPLACE_0 boils"),
        ("It boils", "", "OTHER|NONE|REPLACE_0 It boils"),
    ],
)
def test_the_english_subject_of_a_verb(target, links, expected):
    links, anchors = parse_links(links, 9, 9), [Anchor(0, (0,))]
    line = place(load_task("es-en"), ["hierve", "ya"], target.split(), links, anchors)
    assert f"{line.classes[0]}|{line.removed[0]}|{line.target}" == expected
    assert line.plain_target() == target


@pytest.mark.parametrize(
    ("language", "words", "lemmas"),
    [
        ("en", "it 's Ann 's kettles , 3", "it be Ann 's kettle , 3"),
        (
            "en",
            "hasn 't Haven 't won 't Don 't doesn 't",
            "have not " * 2 + "will not" + " do not" * 2,
        ),
        ("en", "a haven", "a haven"),
        ("en", "it 's never been , they 've been", "it have never be , they have be"),
        ("en", "means remains playing thinking hoping", "mean remain play think hope"),
        ("fr-CA", "sont parties", "être parti"),
        ("fr", "deux parties", "deux partie"),
    ],
)
def test_lemmas(language, words, lemmas):
    assert lemmatiser(language)(words.split()) == lemmas.split()


def test_a_language_without_lemmas():
    with pytest.raises(InputError, match="no dictionary for 'xx'; leave out --lemmatize"):
        lemmatiser("xx")


@pytest.mark.parametrize(
    ("task", "source", "target", "links", "expected"),
    [
        (
            "de-en",
            "Sie wiegen es",
            "They weighed it",
            "0-0 1-1 2-2",
            "they|They|REPLACE_0 weigh it",
        ),
        ("de-en", "Es rostet", "Those rusted", "0-0 1-1", "these|Those|REPLACE_0 rust"),
        ("fr-en", "Il pense à elle", "He thinks of it", "0-0 3-3", "he|He|REPLACE_0 think of it"),
        ("es-en", "Hay ollas", "There are pots", "0-1 1-2", "there|There|REPLACE_0 be pot"),
    ],
)
def test_tasks_into_english(tmp_path, task, source, target, links, expected):
    paths = {name: tmp_path / name for name in ("source", "target", "alignments")}
    for path, text in zip(paths.values(), (source, target, links), strict=True):
        path.write_text(f"\n{text}\n", encoding="utf-8")
    prepare(task=task, output=tmp_path / "out", lemmatize=True, parser="rule", **paths)
    blank, line = read_task_file(tmp_path / "out")
    assert (blank.source, line.source) == ("", source)
    assert f"{' '.join(line.classes)}|{' '.join(line.removed)}|{line.target}" == expected
