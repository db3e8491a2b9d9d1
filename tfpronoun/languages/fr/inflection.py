"""The two genders of a French adjective or participle: rules propose, and a dictionary confirms."""

import functools
import re
from collections.abc import Iterator

import simplemma
from simplemma.strategies import DefaultDictionaryFactory

from tfpronoun.languages.words import word_set

_PAIRS = """aigu/aiguë ambigu/ambiguë ami/amie bas/basse beau/belle blanc/blanche bref/brève
    celui/celle copain/copine dissous/dissoute doux/douce dû/due épais/épaisse faux/fausse
    favori/favorite fou/folle frais/fraîche franc/franche gentil/gentille gras/grasse grec/grecque
    gros/grosse inclus/incluse jumeau/jumelle las/lasse long/longue malin/maligne mort/morte
    mou/molle muet/muette net/nette nouveau/nouvelle nul/nulle pareil/pareille public/publique
    roux/rousse sec/sèche sot/sotte turc/turque vieux/vieille ingénieur/ingénieure"""
_IRREGULAR = dict(pair.split("/") for pair in _PAIRS.split())
_ENDING_PAIRS = "er/ère et/ète et/ette ux/use f/ve el/elle en/enne on/onne teur/trice eur/euse /e"
_ENDINGS = [pair.split("/") for pair in _ENDING_PAIRS.split()]
_FALSE_FRIENDS = word_set("""bidon canon enceint enfant environ fac fan fer import jeun marin marron
    médecin mer nickel question raid sal top vid""")
"""With a feminine ending these make a word, but another one."""
_ALSO_VERBS = word_set("court cours part pars sort sors sens tiens lève mène pèse est sommes")
_ALSO_FEMININES = word_set("""absente active aimante apparente bavarde bossue bouffonne bougonne
    captive contente continue copine câline diffuse discontinue dure déserte espionne exempte
    fainéante fausse feinte floue fréquente féconde gardienne gourmande grise impatiente importune
    infecte innocente inégale jalouse lasse lourde marchande mate mise mécontente objective patiente
    patronne plaisante prise précise présente prête radine remise remplie reprise réactive saoule
    sauve seconde soûle suspecte taquine teinte vagabonde violente voisine égale""")
"""Adjectives whose feminine is a verb too."""
_PLURAL_IN_ALS = ("banal", "bancal", "fatal", "natal", "naval")


def is_known(word: str) -> bool:
    """Whether the dictionary has the word. Single letters do not count."""
    return len(word) > 1 and simplemma.is_known(word, lang="fr")


@functools.lru_cache(1 << 14)
def genders(word: str, plural: bool) -> dict[str, str] | None:
    """Both forms, under `m` and `f`. None for a word that does not change, and {} if in doubt."""
    if plural and not word.endswith(("s", "x")):
        return None
    singulars = list(_singulars(word)) if plural else [word]
    for singular in singulars:
        for masculine in _masculines(singular) if singular.endswith(("e", "ë")) else [singular]:
            feminine = _feminine(masculine)
            if feminine and singular in (masculine, feminine):
                pair = (_plural(masculine), feminine + "s") if plural else (masculine, feminine)
                return dict(zip("mf", pair, strict=True))
    return None if singulars[0].endswith("e") or is_known(word) else {}


def is_surely_adjective(word: str, plural: bool) -> bool:
    """Not also a verb, as `fait` and `fonctionne` are. A plural verb has another ending."""
    if not (forms := genders(word, plural)):
        return False
    if plural or forms["m"] in _IRREGULAR:
        return True
    lemmas = [simplemma.lemmatize(form, lang="fr") for form in (word, *forms.values())]
    if forms["m"].endswith("é"):
        return lemmas[1].endswith("er") or is_known(forms["f"])
    is_participle = forms["m"].endswith(("i", "u")) and lemmas[1].endswith(("ir", "re"))
    return is_participle or (lemmas[0] in forms.values() and lemmas[2] in forms.values())


def is_surely_verb(word: str) -> bool:
    """A finite form that no noun shares."""
    has_ending = word.endswith(("ent", "ont", "ait", "ra")) and word not in ("fait", "trait")
    return has_ending and simplemma.lemmatize(word, lang="fr").endswith(("er", "ir", "re"))


def is_infinitive(word: str) -> bool:
    """`prendre`, but not `livre`."""
    return word in _infinitives()


def is_surely_finite(word: str) -> bool:
    """`prend` and `fonctionne`. The dictionary gives a noun its own lemma, but not a participle."""
    is_verb = bool(word) and is_infinitive(simplemma.lemmatize(word, lang="fr"))
    is_participle = re.search(r"(?:é|[iu]|[imr]s|[ir]t)es?$|és?$|us?$|ant$", word)
    return is_verb and not is_infinitive(word) and not is_participle


def may_be_participle(word: str, plural: bool) -> bool:
    """Whether the dictionary takes one of the word's `genders` for a form of a verb."""
    forms = (genders(word, plural) or {}).values()
    lemmas = (simplemma.lemmatize(form, lang="fr") for form in forms)
    return word.rstrip("es").endswith("é") or any(map(is_infinitive, lemmas))


def may_be_adjective(word: str, plural: bool) -> bool:
    """False where the two `genders` are a noun and a verb, as `port` and `porte` are."""
    feminine = (genders(word, plural) or {}).get("f", "").removesuffix("s")
    if feminine.endswith("ée"):  # Not `qualité`.
        return is_known(feminine) or is_infinitive(feminine[:-2] + "er") or not is_known(word)
    return not is_infinitive(feminine + "r") or feminine in _ALSO_FEMININES


def may_be_verb(word: str) -> bool:
    """Also if a noun is spelt alike, as with `porte` and `lit`, of which the dictionary has one."""
    stems = (word, word.removesuffix("s"), word.removesuffix("t"))
    guesses = (stem + ending for stem in stems for ending in ("r", "re", "tre"))
    lemma = simplemma.lemmatize(word, lang="fr") if word else ""
    return any(map(is_infinitive, (word, lemma, *guesses))) or word in _ALSO_VERBS


@functools.cache
def _infinitives() -> frozenset[str]:
    lemmas = DefaultDictionaryFactory().get_dictionary("fr")
    found = (lemmas[form] for form in lemmas if form.endswith(("ait", "aient")))
    return frozenset(lemma for lemma in found if lemma.endswith(("er", "ir", "ïr", "re")))


def _feminine(word: str) -> str | None:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word.endswith("é"):
        return None if word == "été" else word + "e"
    forms = (word.removesuffix(m) + f for m, f in _ENDINGS if word.endswith(m))
    is_adjective = is_known(word) and word not in _FALSE_FRIENDS
    return next(filter(is_known, forms), None) if is_adjective else None


def _masculines(word: str) -> Iterator[str]:
    yield from (masculine for masculine, feminine in _IRREGULAR.items() if feminine == word)
    yield from (word.removesuffix(f) + m for m, f in _ENDINGS if word.endswith(f))


def _singulars(word: str) -> Iterator[str]:
    if word == "ceux":
        yield "celui"
    elif word.endswith("aux") and word != "faux":
        yield word[:-1] if word.endswith("eaux") else word[:-2] + "l"
    elif word.endswith("x") or re.search(r"(?:pr|m|qu|ass|a)is$|clus$|(?:gro|ba|gra)s$", word):
        yield from (word, word[:-1])
    else:
        yield from (word[:-1], word)


def _plural(masculine: str) -> str:
    if masculine in ("celui", "dû"):
        return "ceux" if masculine == "celui" else "dus"
    if masculine.endswith("al") and masculine not in _PLURAL_IN_ALS:
        return masculine[:-1] + "ux"
    return masculine + ("" if masculine[-1] in "sx" else "x" if masculine.endswith("eau") else "s")
