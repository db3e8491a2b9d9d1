"""Markup within a sentence, and a source with more than its translation, hide no pronoun."""

import pytest

import tfpronoun
from tests.checking import FORMATS, Sure, fixed, save, srt, xliff1

BOX = ("I bought a box yesterday.", "J'ai acheté une boîte hier.")


def review(folder, source, target, kind="text"):
    return tfpronoun.check(Sure("elle"), *save(folder, *FORMATS[kind]([BOX, (source, target)])))


@pytest.mark.parametrize("kind", ["text", "srt", "csv", "xliff1"])
@pytest.mark.parametrize(
    "form",
    [
        "*{}* {} {}.",
        "_{}_ {} {}.",
        "{} {} **{}**.",
        "__{} {} {}__.",
        "<b>{}</b> {} {}.",
        '{} {} <a href="/a">{}</a>.',
        r"Stop.\n{} {} {}.",
    ],
)
def test_markup_hides_no_pronoun_and_no_agreement(tmp_path, kind, form):
    source = form.format("It", "is", "heavy")
    found = review(tmp_path, source, form.format("Il", "est", "lourd"), kind)
    right = FORMATS[kind]([BOX, (source, form.format("Elle", "est", "lourde"))])[-1]
    assert fixed(found, tmp_path).decode() == right


def test_no_elision_is_undone_across_markup(tmp_path):
    found = review(tmp_path, "Tell me if *it* is heavy.", "Dis-moi s'*il* est lourd.")
    assert [finding.obstacle for finding in found.findings] == ["markup"]


def test_subtitles_that_stop_early_count_the_rest_of_the_source(tmp_path):
    sources = [f"It cost {n} dollars." for n in range(101, 113)]
    targets = [f"Elle coûtait {n} dollars." for n in range(101, 109)]
    found = tfpronoun.check(Sure("elle"), *save(tmp_path, srt(sources), srt(targets)))
    assert found.pronouns == 8
    assert [(one.found, one.reason, one.cue) for one in found.unchecked] == [
        ("It", "untranslated", 8)
    ] * 4


def test_a_cue_of_the_source_alone_changes_no_context_and_no_id(tmp_path):
    times, seen = [(0, 3), (20, 23), (40, 43)], []
    sources, target = (
        [BOX[0], "It rains.", "It is heavy."],
        srt([BOX[1], "Il est lourd."], times[::2]),
    )
    for step in (1, 2):
        paths = save(tmp_path, srt(sources[::step], times[::step]), target)
        found = tfpronoun.check(model := Sure("elle"), *paths)
        seen.append((model.seen, found.findings[0].id))
    assert seen[0] == seen[1]


def test_a_bilingual_file_with_empty_sources_is_refused(tmp_path):
    with pytest.raises(tfpronoun.InputError, match="do not fit together"):
        tfpronoun.check(Sure("elle"), *save(tmp_path, xliff1([("", "Il est très lourd.")])))


def test_resource_files_are_not_called_xliff(tmp_path):
    files = [f'<?xml version="1.0"?>\n<resources><string>{t}</string></resources>' for t in BOX]
    with pytest.raises(tfpronoun.InputError, match="an app's resource file"):
        tfpronoun.check(Sure("elle"), *save(tmp_path, *files))
