"""The small closed sets of French words, and a pronoun's verb."""

import re

from tfpronoun.languages.words import Words, word_set

ETRE = word_set("""est sont était étaient sera seront serait seraient soit soient fut furent fût
    être""")
AVOIR = word_set("a ont avait avaient aura auront aurait auraient ait aient eut eurent eût avoir")
COPULA = re.compile(
    r"(re)?dev(ien|en|in)\w+|(rest|sembl|demeur|tomb)[eaéè]\w*|(ap)?par(a[iî]\w+|u)"
)
REFLEXIVE_COPULA = re.compile(r"sent\w*|((re)?trouv|montr|r[ée]v[éè]l|av[éè]r)\w+|cro[iy]\w+")
REFLEXIVES = word_set("se s'")
CLITICS = REFLEXIVES | word_set("me m' te t' nous vous le la l' les lui leur y en")
SUBJECTS = word_set("je j' tu il elle on nous vous ils elles ce c' cela ça qui que qu' dont où")
COORDINATORS = word_set("et ou mais ni puis voire")
ADVERBS = word_set("""ne n' ni pas plus moins jamais guère rien déjà encore toujours souvent parfois
    très trop assez bien mal mieux si aussi plutôt presque quasi super donc alors même ainsi
    ensuite enfin désormais maintenant pourtant cependant toutefois néanmoins beaucoup peu juste
    vite tôt bientôt longtemps surtout autant tant certes là ici tout toute … « “ \" """)
ADVERB_PHRASES = re.compile(
    r"(, )?(?:tout à fait|un (?:petit )?peu|de (?:plus en plus|moins en moins|nouveau|toute façon)"
    r"|en (?:fait|effet|général|réalité|partie|quelque sorte)|sans doute|bien sûr|peut - être"
    r"|à (?:peine|nouveau|la fois|peu près|moitié)|quand même|aujourd' hui|d' (?:abord|ailleurs)"
    r"|du tout|là - bas|pour la plupart|\w+ fois(?= plus| moins)|fort(?= \w+(?:ble|ée?s?)\b)"
    r"|(?:lui|eux|elles?) (?:aussi|- mêmes?)|(?:bon|meilleur) marché|pas vrai(?= \?)|\. \. \."
    r"|(?:haut|bas) de gamme|(?:bleu|brun|gris|vert) (?:clair|foncé|pâle|vif|marine|ciel|olive))"
    r"(?(1) ,)(?= |$)"
)
VERB_PHRASES = re.compile(
    r"(co[uû]t|pa[iy]|va[ul])\w+ cher|(sen[ts]|t(ien|en))\w* (bon|mauvais|chaud)|p[eè]s\w+ lourd"
    r"|(parl|cri|frapp|vol|vis|mont|travaill|sonn|chant|tap)\w+ (fort|haut|bas|dur|faux)"
    r"|(fai|fer|fi)\w+ (partie|part|face|mine|grand)|(pren|pri)\w+ (part|fin|soin|forme)"
    r"|m[ei]\w+ fin"
)
"""A verb and a word that looks as if it could agree, and never does."""
DETERMINERS = word_set("""le la l' les un une des du ce cet cette ces mon ma mes ton ta tes son sa
    ses notre nos votre vos leur leurs quelques plusieurs certains certaines chaque aucun aucune""")
PREPOSITIONS = word_set("""à au aux de d' en dans sur sous pour par avec sans chez vers entre contre
    devant derrière avant après depuis pendant selon parmi malgré près loin hors lors dès comme""")
NUMBERS = word_set("""deux trois quatre cinq six sept huit neuf dix onze douze quinze vingt trente
    quarante cinquante soixante cent mille""")
BEFORE_NOUN = re.compile(
    r"(autre|bel|bon|double|grand|gros|jeune|joli|long|mauvais|meilleur|même|mini|nouvel|petit"
    r"|propre|seul|vrai)([lns]?e)?s?|(beau|nouveau|vieu)x?|vieil(les?)?|(prem|dern)i[eè]re?s?"
)
_OTHERS = word_set("""car quand parce debout dehors dedans dessus dessous partout ailleurs ensemble
    autour tard temps non oui moi toi lui eux quoi deux trois cinq six sept huit dix cent cool
    ok peut doit va""")
NOT_ADJECTIVES = DETERMINERS | SUBJECTS | PREPOSITIONS | COORDINATORS | ETRE | AVOIR | _OTHERS

_ADVERB = re.compile(r"\w+([ae]m|[éiu]|(l|qu|iv|us|r|t|d|m|n|s|c|g)e)ment")
_SINGULAR_IN_NT = re.compile(r".*[vt]ient|(res|con|pres)?sent|(dé)?ment|.*[aeo]int")
_FALLOIR = r"fa(ut|llait|udra|udrait|ille)"
_FIXED = re.compile(
    rf"il (n' |ne )?(((va|peut|doit) )?y (en )?(a|av[ao]i[rt]|aura|aurait|ait|eut)"
    r"|(va |a )?(pleut|pleuv\w+|neig[eé]\w*)"
    rf"|(\w+'? )?{_FALLOIR}|(\w+'? ){{1,4}}fallu|s' agi\w+|(te|vous) pla[iî]t)\b|c' est - à - dire"
)
_FIXED_INVERTED = re.compile(rf"(\by (en )?a\w*( - t)?|\b{_FALLOIR}|s' agi\w+( - t)?) -$")


def adverbs(words: Words) -> set[int]:
    """The indices of the words that are adverbs, or parts of an adverbial phrase."""
    found: set[int] = set()
    for k, word in enumerate(words.forms):
        if phrase := ADVERB_PHRASES.match(" ".join(words.forms[k : k + 7])):
            found.update(range(k, k + len(phrase[0].split())))
        elif words.at(k - 1) in DETERMINERS and word not in ("plus", "moins", "très", "«", '"'):
            continue  # `le bien`, `un gouvernement`
        elif word in ADVERBS - {"ni"} or _ADVERB.fullmatch(word):
            found.add(k)
    return found


def is_fixed(words: Words, index: int) -> bool:
    """Whether the pronoun opens a fixed phrase such as `il faut`, or ends one: `y a-t-il`."""
    before, on = words.forms[max(0, index - 6) : index], words.forms[index : index + 6]
    is_last = words.at(index) == "il" and _FIXED_INVERTED.search(" ".join(before))
    return bool(is_last or _FIXED.match(" ".join(on)))


def is_inverted(words: Words, index: int) -> bool:
    """`sont-ils`, `a-t-elle`; not a dash that opens a line of dialogue."""
    start = words.spans[index][0] if 0 <= index < len(words.spans) else 0
    return re.fullmatch(r"\w[-\u2010\u2011]", words.text[max(0, start - 2) : start]) is not None


def verb_of(words: Words, index: int) -> int:
    """The index of a subject's finite verb."""
    if is_inverted(words, index):
        return index - (4 if words.at(index - 2) == "t" else 2)
    index += 1
    while words.at(index) in CLITICS | {"ne", "n'"}:
        index += 1
    return index


def has_plural_verb(words: Words, index: int) -> bool:
    """By the ending of the subject's verb."""
    verb = words.at(verb_of(words, index))
    return verb.endswith("nt") and not _SINGULAR_IN_NT.fullmatch(verb)
