"""What a sentence shows of a noun's gender, and the forms of objects and possessives."""

import pytest

from tfpronoun.languages import language_of


def at(code, text):
    """The language's nouns, the words, and the index of the word after the star."""
    language = language_of(code)
    index = len(language.split(text.partition("*")[0]).forms)
    return language.nouns, language.split(text.replace("*", "")), index


@pytest.mark.parametrize(
    ("code", "text", "is_source_plural", "singular", "genders", "is_plural"),
    [
        ("fr", "Voici une *lampe.", False, "lampe", "f", False),
        ("fr", "Voici son *aiguille.", False, "aiguille", "fm", False),
        ("fr", "Voici le *tapis.", True, "tapis", "m", False),
        ("fr", "Les *chevaux", True, "cheval", "fm", True),
        ("fr", "Les *Bateaux", False, "bateau", "fm", True),
        ("de", "Das ist *Lampe", False, "Lampe", "fmn", False),
        ("de", "Er kauft eine alte *Lampe.", False, "Lampe", "f", False),
        ("de", "der Rand des schwarzen *Lochs", False, "Loch", "mn", False),
        ("de", "mit der Hubble-*Kamera", False, "Kamera", "fm", False),
        ("de", "mit den *Fliegen", True, "Fliegen", "f", True),
        ("de", "mit den *Empfehlungen", False, "Empfehlungen", "f", True),
        ("de", "unter den *Bäumen", False, "Bäumen", "f", True),
        ("de", "mit den *Kindern", False, "Kindern", "f", True),
        ("de", "für den *Menschen", False, "Menschen", "m", False),
        ("de", "für den *Jungen", False, "Jungen", "m", False),
        ("de", "für den *Bären", False, "Bären", "m", False),
        ("de", "für den *Vorsitzenden", False, "Vorsitzenden", "m", False),
        ("de", "für den *Deutschen", False, "Deutschen", "m", False),
        ("de", "für den *Streifen", False, "Streifen", "m", False),
        ("de", "für *Ungarn", False, "Ungarn", "fmn", False),
        ("de", "für den *Nachbarn", False, "Nachbarn", "m", False),
        ("de", "Er hat eine *Schere.", True, "Schere", "f", False),
    ],
)
def test_a_nouns_form(code, text, is_source_plural, singular, genders, is_plural):
    nouns, words, index = at(code, text)
    form = nouns.form(words, index, is_source_plural)
    initials = "".join(sorted(gender[0] for gender in form.genders))
    assert (form.singular, initials, form.is_plural) == (singular, genders, is_plural)


@pytest.mark.parametrize(
    ("code", "text", "source", "feminine"),
    [
        ("de", "Stell *ihn hin.", "it", "sie"),
        ("de", "Gib *ihm Wasser.", "it", "ihr"),
        ("de", "Gib *ihm Wasser.", "them", "ihnen"),
        ("de", "mit *seinen Blättern", "its", "ihren"),
        ("de", "mit *seinen Blättern", "it", None),
        ("fr", "Mets-*le là.", "it", "la"),
        ("fr", "Je *l'ai.", "it", None),
        ("fr", "avec *son nom", "its", None),
    ],
)
def test_an_objects_forms(code, text, source, feminine):
    nouns, words, index = at(code, text)
    assert nouns.object_forms(words, index, source).get("feminine", [None])[0] == feminine


@pytest.mark.parametrize(
    ("code", "text", "source", "is_object"),
    [
        ("de", "Das hilft, *Ihr System zu erkennen.", "it", False),
        ("de", "Das hilft, *ihr neues Konto zu finden.", "it", False),
        ("de", "*Ihr Konto ist leer.", "it", False),
        ("de", "Das könnt *ihr ändern.", "it", False),
        ("de", "Das macht es für *Sie leichter.", "it", False),
        ("de", "Es zeigt *Ihre Daten.", "its", False),
        ("de", "Das muss *sein, sagt Tom.", "its", False),
        ("de", "Wir hören mit *ihr Musik.", "it", True),
        ("de", "Gib *ihr das Wasser.", "it", True),
        ("de", "Es zeigt *ihre sehr alten Daten.", "its", True),
        ("fr", "Ouvrez *la porte.", "it", False),
        ("fr", "Avez-vous *la clé ?", "it", False),
        ("fr", "Il faut *le livre.", "it", False),
        ("fr", "Pour nous *le choix est fait.", "it", False),
        ("fr", "Partez sur-*le-champ.", "it", False),
        ("fr", "Je *la porte.", "it", True),
        ("fr", "Mais Luc *la porte.", "it", True),
        ("fr", "Le chat *le prend.", "it", True),
        ("fr", "Pensez à *les ranger.", "them", True),
        ("fr", "Donne-*le-moi.", "it", True),
    ],
)
def test_possessives_articles_and_polite_forms_are_no_objects(code, text, source, is_object):
    nouns, words, index = at(code, text)
    assert bool(nouns.object_forms(words, index, source)) == is_object


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("Changez la taille des *fenêtres et des boutons pour voir.", "boutons"),
        ("Éteignez le poste, le chauffage ou les *lampes lorsqu'il dort.", "poste chauffage"),
        ("Les *chaises de jardin ainsi que le petit banc sont dehors.", "banc"),
        ("Elle parle aux garçons sages et à leurs deux *mères.", "garçons"),
        ("Hommes et *femmes sont là.", "hommes"),
        ("Le matin, les *vaches sortent.", ""),
        ("Il a nourri les *vaches et le fermier est parti.", ""),
        ("Les *vaches mangent et dorment.", ""),
        ("Il parle aux *compagnies aériennes et de leur permettre de voler.", ""),
        ("Il vend des *machines à laver et des fours.", "fours"),
        ("Les *salles à manger modernes et les salons sont là.", "salons"),
        ("Les *entreprises et leur pouvoir sont là.", "pouvoir"),
        ("Il aime les *siestes et le dîner.", "dîner"),
    ],
)
def test_the_nouns_of_a_list(text, others):
    nouns, words, index = at("fr", text)
    assert [words.at(k) for k in nouns.coordinated(words, index)] == others.split()
