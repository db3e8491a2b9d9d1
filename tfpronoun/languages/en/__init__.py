"""English."""

from collections.abc import Sequence
from typing import ClassVar

from tfpronoun.languages.base import Language
from tfpronoun.languages.words import Dependent, SourceWord, Words, skip, word_at, word_set

_PREPOSITIONS = word_set("""about against around at behind between by for from in inside into of
    on over through to under upon with within without""")
_OPENERS = word_set("""although and as because before but how if maybe now once or perhaps since
    so that then though unless until what when whenever where whether which while why yet""")
_AUXILIARIES = word_set("""'d 'll 're 's are aren became becomes can cannot comes could couldn
    did didn does doesn had has hasn is isn looks makes may means might must seems should shouldn
    was wasn were will won would wouldn""")
_INVERTED = word_set("are can could is should was were will would")
_ADVERBS = word_set("actually all almost also always just never now often only really still")
_DEMONSTRATIVES = word_set("one that there these this those")

_MODALS = word_set("can cannot could ll may might must not shall should t to will would")
_BEFORE_IS = word_set("he she it that this there here what who where how")
_BEFORE_PARTICIPLE = word_set("actually already also always just never not only really")
_BEFORE_NOT = {"ain": "be", "don": "do", "shan": "shall", "won": "will"}
_BEFORE_NOT |= dict.fromkeys(("hadn", "hasn", "haven"), "have")
_LEMMA_FIXES = {"means": "mean", "remains": "remain", "singe": "sing"}
_LEMMA_FIXES |= {f"{v}e": v for v in word_set("craft develop fix grow guard mix play think unfold")}
"""simplemma's lemmas that keep a verb's -s, or have an -e too many, as `playe` for `playing`."""

_REFLEXIVES = {"he": "himself", "she": "herself", "it": "itself", "they": "themselves"}
_POSSESSIVES = {"he": "his", "she": "her", "it": "its", "they": "their"}
_FORMS = {
    "he": word_set("he him his himself"),
    "she": word_set("she her hers herself"),
    "it": word_set("it its itself"),
    "they": word_set("they them their theirs themselves"),
}
_PLURAL = word_set("they you these those")
_SINGULAR_VERBS = word_set("is isn was wasn has hasn does doesn 's")
_PLURAL_VERBS = word_set("are aren were weren have haven do don 're 've")
_EITHER = word_set("'d 'll can cannot could did didn had may might must should will won would")


class English(Language):
    """Tokens are Moses': `don 't`, `it 's`."""

    joins = (
        (r"(?<=\w) ?(['’]) ?(s|t|d|m|re|ve|ll|clock)\b(?!-)", r"\1\2"),
        (r"(?<=\w) (n['’]t)\b", r"\1"),
        (r"\b(o['’]) (?=\w)", r"\1"),
        (r"([$£]) (?=\d)", r"\1"),
    )
    numbers = ((r"(?<!\d{4})(?<=\d) , (?=\d{3}\b)", ","),)
    capitalised = ("I",)

    clitics = (r"'(?:s|t|re|ve|m|ll|d)", r"'[^\W\d_][\w-]*")
    always_subjects = word_set("he i she they we")
    sometimes_subjects = word_set("it you") | _DEMONSTRATIVES
    never_subjects = word_set("her him me them us")
    inflected_forms, lemma_forms = "is are was were has had been", "be"
    before_infinitive = _MODALS

    genders: ClassVar = {word: word for word in (*_REFLEXIVES, "you", "this", "these", "there")}
    families = (word_set("he she it"),)
    singular, plural = word_set("he she it"), word_set("they")
    also_translates: ClassVar = {
        "de": {
            "it": "das dies ihn",
            "you": "du ihr man",
            "this": "das dies diese dieser dieses",
            "these": "das dies diese",
            "there": "da dort",
            "they": "man",
        },
        "fr": {
            "it": "c' ce cela ça",
            "this": "c' ce ceci cela ça voici voilà",
            "these": "ce ces",
            "they": "on ce",
        },
        "es": {"he": "él", "she": "ella", "you": "tú usted ustedes vosotros"},
    }

    def is_subject(self, words: Sequence[str], i: int) -> bool:
        """A subject stands before an auxiliary, opens a clause, or follows a question's verb."""
        before, after = word_at(words, i - 1), word_at(words, skip(words, i, 1, _ADVERBS))
        if before in _PREPOSITIONS:
            return False
        if after in _AUXILIARIES or words[i] in _DEMONSTRATIVES:
            return after in _AUXILIARIES
        if not before or before in _OPENERS:
            return bool(after)
        # `does it hurt ?` and `isn 't it ?`, but not `she does it .`.
        is_question = before in ("'t", "did", "does", "has") and "?" in words[i:]
        return is_question or (before in _INVERTED and bool(after))

    def parser_words(self, words: Sequence[str]) -> list[str]:
        """`don 't` as `do n't`, which the English parser was trained on."""
        result = list(words)
        for i in range(1, len(words)):
            if words[i].lower() == "'t" and len(words[i - 1]) > 1 and words[i - 1][-1] in "nN":
                result[i - 1 : i + 1] = words[i - 1][:-1], "n't"
        return result

    def lemmatise(self, words: Sequence[str]) -> list[str]:
        """Also reads `'s` and `'t`. Else `'s` would tell *it* from *they*."""
        lemmas = [_LEMMA_FIXES.get(lemma, lemma) for lemma in super().lemmatise(words)]
        words = [word.lower() for word in words]
        for i, word in enumerate(words[1:], 1):
            if word == "'s" and words[i - 1] in _BEFORE_IS:
                verb = next((w for w in words[i + 1 : i + 3] if w not in _BEFORE_PARTICIPLE), "")
                lemmas[i] = "have" if verb in ("been", "got", "had") else "be"
            elif word == "'t":
                lemmas[i - 1] = _BEFORE_NOT.get(words[i - 1], lemmas[i - 1])
        return lemmas

    def dependents(self, words: Words, index: int, source: Words) -> list[Dependent]:
        """A possessive may be someone else's, so it is named and never changed."""
        own, found = words.at(index), []
        for later in range(index + 1, len(words.forms)):
            if words.at(later) in _REFLEXIVES:
                break
            if words.at(later) == _REFLEXIVES.get(own):
                found.append(Dependent(later, _REFLEXIVES))
            elif words.at(later) == _POSSESSIVES.get(own):
                found.append(Dependent(later, {}))
        return found

    def doubts(self, words: Words, index: int, source: Words) -> list[int]:
        """Any other form of the same pronoun, but the object of its own verb."""
        known = {index, *(dependent.word for dependent in self.dependents(words, index, source))}
        if words.at(index + 2) in ("him", "it", "them") and words.at(index + 1).isalpha():
            known.add(index + 2)
        forms = _FORMS.get(words.at(index), frozenset())
        return [k for k, word in enumerate(words.forms) if word in forms and k not in known]

    def can_replace(self, words: Words, index: int, new: str, source: SourceWord) -> bool:
        """The verb must have the new pronoun's number, or show none."""
        verb = words.at(index + 1)
        same_number = (new in _PLURAL) == (words.at(index) in _PLURAL)
        if not same_number and _has_second_verb(words, index):
            return False
        if verb in _SINGULAR_VERBS | _PLURAL_VERBS and new != "there":
            is_joinable = not (verb.startswith("'") and new in ("this", "these"))
            return is_joinable and (new in _PLURAL) == (verb in _PLURAL_VERBS)
        return same_number or verb in _EITHER or verb.endswith("ed")


def _has_second_verb(words: Words, index: int) -> bool:
    """Whether a later verb may show the subject's number, as in `it fell and is broken`."""
    is_plural = words.at(index) in _PLURAL
    joiners = (k for k in range(index, len(words.forms)) if words.at(k) in ("and", "but", "or"))
    later = (words.at(skip(words.forms, k, 1, _ADVERBS)) for k in joiners)
    return any(verb in _PLURAL_VERBS if is_plural else verb.endswith("s") for verb in later)
