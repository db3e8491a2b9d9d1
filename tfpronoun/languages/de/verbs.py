"""The verb of a German subject pronoun."""

from tfpronoun.languages.words import Words, word_set

_COORDINATORS = word_set("und oder aber denn sondern doch")
_SUBORDINATORS = word_set("""als bevor bis da damit das dass daß dem den denen der die falls indem
    nachdem ob obwohl seit sobald sodass solange wann warum was weil wenn wer wie wo während""")
_SINGULAR_IN_N = word_set("kann begann gewann schien erschien")


def has_plural_verb(words: Words, index: int) -> bool:
    """The verb ends a subordinate clause, and otherwise stands beside its subject."""
    before = words.at(index - 1)
    if before in _SUBORDINATORS:
        verb = index
        while words.at(verb + 1).isalnum() and words.at(verb + 1) not in _COORDINATORS:
            verb += 1
    else:
        verb = index + 1 if not before.isalpha() or before in _COORDINATORS else index - 1
    word = words.at(verb)
    return word == "sind" or (word.endswith("n") and word not in _SINGULAR_IN_N)
