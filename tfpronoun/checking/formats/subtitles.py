"""Two subtitle files, each in any of the formats."""

import bisect
import dataclasses

from tfpronoun.checking.formats import cues, events, passage, signs, subrip, substation
from tfpronoun.checking.formats.bitext import Bitext, Note, Pair, Skip
from tfpronoun.checking.formats.cues import Cue
from tfpronoun.checking.formats.events import Event
from tfpronoun.checking.formats.original import Original
from tfpronoun.checking.formats.passage import Passage


def matches(original: Original) -> bool:
    """SubRip, WebVTT, ASS or SSA."""
    return substation.matches(original) or subrip.matches(original)


def read(source: Original, target: Original) -> Bitext:
    """Pairs the two files' cues. The dialogue is one document, and the signs are another."""
    spoken, translated = _events(source), _events(target)
    (said, source_signs), (shown, target_signs) = signs.apart(spoken, translated)
    targets, repeats = events.cues(shown)
    bitext = cues.bitext(source, target, events.cues(said)[0], targets)
    sign_cues, sign_repeats = events.cues(target_signs)
    sign_pairs = _sign_pairs(source, target, events.cues(source_signs)[0], sign_cues)
    notes = [_note(source, event) for event in _lost(spoken)]
    notes += [_note(target, event) for event in _lost(translated)]
    return bitext._replace(
        documents=_with_lost(bitext.documents, _lost(translated)) + [sign_pairs] * bool(sign_pairs),
        marks=[(event.offset, event.mark) for event in translated],
        languages=(subrip.language(source), subrip.language(target)),
        notes=[*notes, *bitext.notes],
        repeats=repeats + sign_repeats,
        part="cue",
    )


def _sign_pairs(
    source: Original, target: Original, sources: list[Cue], targets: list[Cue]
) -> list[Pair]:
    """Each sign stands alone: it neither runs on into another, nor is its context."""
    if sources and targets:
        own = ([cue._replace(voice=str(cue.offset)) for cue in side] for side in (sources, targets))
        (pairs,) = cues.bitext(source, target, *own).documents
    else:
        pairs = [Pair(cue.text, Passage(), Skip.UNTRANSLATED) for cue in sources]
        pairs += [Pair(Passage(), cue.text, Skip.NO_SOURCE) for cue in targets]
    return [dataclasses.replace(pair, is_aside=True, is_unrelated=True) for pair in pairs]


def _events(original: Original) -> list[Event]:
    is_substation = substation.matches(original) and "-->" not in original.head[:100]
    found = list((substation if is_substation else subrip).read(original))
    if found and not any(event.times for event in found):
        cause = "no cue has times that can be read; export the subtitles again"
        raise original.error(cause, found[0].offset)
    return found


def _lost(found: list[Event]) -> list[Event]:
    return [event for event in found if not event.times and event.lines]


def _note(original: Original, event: Event) -> Note:
    what = f"cue {event.mark.cue}" if event.mark.cue else "this text"
    text = f"{what} has no times that can be read, and is not checked"
    return Note("cue", text, original.name, original.line(event.offset))


def _with_lost(documents: list[list[Pair]], lost: list[Event]) -> list[list[Pair]]:
    """Their text goes in at its place, so that its pronouns are counted as unchecked."""
    offsets = [event.offset for event in lost]
    texts = [passage.join(line.text for line in event.lines) for event in lost]
    strays = [Pair(Passage(), text, Skip.DOUBTFUL) for text in texts]
    merged: list[list[Pair]] = []
    done = 0
    for document in documents or [[]]:
        merged.append([])
        for pair in document:
            due = bisect.bisect(offsets, pair.target.starts[0]) if pair.target.text else done
            _extend(merged[-1], strays[done:due])
            merged[-1].append(pair)
            done = max(done, due)
    _extend(merged[-1], strays[done:])
    return merged


def _extend(pairs: list[Pair], strays: list[Pair]) -> None:
    """Each replaces a source that seemed untranslated, so that no pronoun counts twice."""
    for _ in strays:
        if pairs and not pairs[-1].target.text:
            pairs.pop()
    pairs += strays
