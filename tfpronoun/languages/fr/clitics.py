"""Tells the French object pronouns from the articles and stressed pronouns that are spelt alike."""

from tfpronoun.languages.fr import words as fr
from tfpronoun.languages.fr.inflection import is_infinitive, is_surely_finite, may_be_verb
from tfpronoun.languages.words import Words, word_set

BEFORE_CLITIC = word_set("je tu il elle on nous vous ils elles ne me te se")


def follows_clitic(words: Words, index: int) -> bool:
    """`vous le`, but not `avez-vous la clé` or `pour nous le choix`."""
    is_apart = fr.is_inverted(words, index - 1) or words.at(index - 2) in fr.PREPOSITIONS - {"de"}
    is_stressed = is_apart and words.at(index - 1) not in ("ne", "me", "te", "se")
    return words.at(index - 1) in BEFORE_CLITIC and not is_stressed


def is_article(words: Words, index: int) -> bool:
    """Of `le`, `la`, `l'` or `les`. A pronoun is joined to an imperative, or precedes its verb."""
    before, after = words.at(index - 1), words.at(index + 1)
    if fr.is_inverted(words, index):  # `sur-le-champ`, but `donne-le-moi`.
        return after == "-" and words.at(index + 2) not in fr.CLITICS | {"moi", "toi"}
    if follows_clitic(words, index) or after in fr.AVOIR | word_set("lui y en voici voilà"):
        return False
    if after == "fait" and words.at(index + 2) in ("que", "qu'", "de", "d'", "est"):
        return True
    if before == "en" and after.endswith("ant"):
        return False
    # A finite verb that is spelt like a noun needs a subject: `Luc la porte`, not `ouvre la porte`.
    is_named = index > 1 and words.written(index - 1).istitle()
    has_subject = is_named or before in ("qui", "ça", "cela")
    is_verb = is_infinitive(after) or is_surely_finite(after)
    return not (is_verb or (has_subject and may_be_verb(after)))


def is_dative(words: Words, index: int) -> bool:
    """Of `lui`, which shows no gender before a verb or after an imperative."""
    after = words.at(index + 1)
    if after == "-" or words.at(index - 1) in fr.PREPOSITIONS:
        return is_infinitive(after)
    is_verb = after in fr.AVOIR | fr.ETRE | {"en", "ai"} or may_be_verb(after)
    return is_verb or fr.is_inverted(words, index) or follows_clitic(words, index)
