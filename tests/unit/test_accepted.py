"""An accepted finding names one finding, in files of version 2 and of version 1."""

import json
import pathlib
import shutil

import pytest

import tfpronoun
from tests.checking import FORMATS, Sure, save
from tests.released import findings as released
from tfpronoun.checking import accepted, identity
from tfpronoun.checking.rules import RULES
from tfpronoun.checking.rules.verdict import Antecedent, Verdict
from tfpronoun.languages import language_of

CASES = pathlib.Path(__file__).parent.parent / "cases" / "reviewing"
PAIRS = [
    ("The cows were in the meadow.", "Les vaches étaient dans le pré."),
    ("They left at noon.", "Ils sont partis à midi."),
    ("They ran to the river.", "Ils ont couru à la rivière."),
    ("The sun was hot.", "Le soleil était chaud."),
]
OTHERS = [(f"The bell rang {n} times.", f"La cloche a sonné {n} fois.") for n in range(2, 9)]


def first_version(finding):
    """The line that version 1 wrote for it."""
    entry = json.loads(finding.to_json())
    word = identity.Anchor.parse(entry.pop("anchor")).word
    words = identity.words_of(finding.target, language_of("fr"))
    entry["id"] = accepted._first_version_id(finding.previous_source, finding.source, words, word)
    return json.dumps(entry | {"format_version": 1})


@pytest.fixture(params=[tfpronoun.Finding.to_json, first_version])
def accept(request, tmp_path):
    def write(*findings):
        (path := tmp_path / "accepted").write_text("\n".join(map(request.param, findings)))
        return path

    return write


def check(paths, answer="elles", **options):
    return tfpronoun.check(Sure(answer), *paths, **options).findings


def text(folder, pairs):
    return save(folder, *FORMATS["text"](pairs))


def test_the_same_english_elsewhere_is_still_reported(accept, tmp_path):
    paths = [CASES / "same-source-twice" / name for name in ("en.srt", "fr.srt")]
    found = {finding.cue: finding for finding in check(paths, "elle")}
    assert found[6].id != found[10].id
    for cue in (6, 10):
        left = check(paths, "elle", accepted=accept(found[cue]))
        assert [finding.cue for finding in left] == [one for one in found if one != cue]


def test_the_next_file_of_a_series_with_the_same_text_is_still_reported(accept, tmp_path):
    first, second = (
        [
            shutil.copy(CASES / "same-source-twice" / f"{side}.srt", tmp_path / f"e{n}.{side}.srt")
            for side in ("en", "fr")
        ]
        for n in (1, 2)
    )
    path = accept(*check(first, "elle"))
    assert not check(first, "elle", accepted=path)
    assert len(check(second, "elle", accepted=path)) == 5


@pytest.mark.parametrize("kind", ["text", "po"])
def test_another_text_under_the_same_name_is_still_reported(tmp_path, kind):
    found = check(save(tmp_path, *FORMATS[kind](PAIRS + OTHERS[:3])))
    (path := tmp_path / "accepted").write_text("\n".join(one.to_json() for one in found))
    other = save(tmp_path, *FORMATS[kind](PAIRS[:3] + OTHERS[3:]))
    assert len(check(other, accepted=path)) == len(found) == 2


def test_the_next_pronoun_is_reported_after_the_first_is_corrected(accept, tmp_path):
    source, target = (CASES / "three-in-a-sentence" / name for name in ("en.txt", "fr.txt"))
    _, second, third = (one for one in check([source, target], "elle") if one.line == 2)
    for old, new, shift in [("Il est rouge", "Elle est rouge", 2), ("Il est", "Mais il est", 5)]:
        (copy := tmp_path / "copy").write_text(target.read_text().replace(old, new))
        left = check([source, copy], "elle", accepted=accept(second))
        columns = [one.column for one in left if one.line == 2]
        assert third.column + shift in columns and second.column + shift not in columns


def test_a_new_noun_brings_the_finding_back(accept):
    source, before, after = (
        CASES / "noun-changed" / name for name in ("en.txt", "before.fr.txt", "after.fr.txt")
    )
    path = accept(*check([source, before]))
    assert not check([source, before], accepted=path)
    [finding] = check([source, after], accepted=path)
    assert (finding.line, finding.found, finding.suggested) == (4, "Ils", "Elles")


def test_so_does_one_that_stands_further_back(accept, tmp_path, monkeypatch):
    def judge(predictor, sentences, **options):
        noun = Antecedent(sentences[0].target.written(1))
        yield Verdict(sentences[2], 0, "ils", "elles", 0.99, antecedent=noun)

    monkeypatch.setattr(RULES["subject"], "judge", judge)
    path = accept(*check(text(tmp_path, PAIRS)))
    assert not check(text(tmp_path, PAIRS), accepted=path)
    changed = [(PAIRS[0][0], "Les génisses étaient dans le pré."), *PAIRS[1:]]
    assert len(check(text(tmp_path, changed), accepted=path)) == 1


@pytest.mark.parametrize("kind", FORMATS)
def test_it_holds_in_a_corrected_copy_whose_lines_have_moved(accept, tmp_path, kind):
    _, second = check(save(tmp_path, *FORMATS[kind](PAIRS)))
    edited = [
        *OTHERS[:3],
        PAIRS[0],
        (PAIRS[1][0], "Elles sont parties à midi."),
        (PAIRS[2][0], "Ils ont couru vers le fleuve."),
        PAIRS[3],
    ]
    (folder := tmp_path / "round").mkdir()
    *source, target = save(folder, *FORMATS[kind](edited))
    assert not check([*source, target.rename(folder / "new")], accepted=accept(second))


@pytest.mark.parametrize("kind", ["text", "po"])
def test_a_longer_text_that_quotes_it_whole_is_still_reported(tmp_path, kind):
    [found] = check(save(tmp_path, *FORMATS[kind](PAIRS[:2])))
    (path := tmp_path / "accepted").write_text(found.to_json())
    other = save(tmp_path, *FORMATS[kind](PAIRS[:2] + OTHERS))
    other = [one.rename(tmp_path / f"finale-{one.name}") for one in other]
    assert len(check(other, accepted=path)) == 1


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("files", released.documents(), ids=lambda files: [*files][-1])
def test_each_line_of_a_stored_file_names_its_own_finding(version, files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stored = (released.HERE / f"accepted-{version}.jsonl").read_text("utf-8").splitlines()
    lines = {"{file}:{line}:{column}".format(**json.loads(line)): line for line in stored}
    found = set(released.reported(files))
    assert found == {place for place in lines if place.startswith([*files][-1])}
    for place in found:
        pathlib.Path("accepted").write_text(lines[place], encoding="utf-8")
        assert set(released.reported(files, accepted="accepted")) == found - {place}


def test_of_identical_lines_it_names_one(accept, tmp_path):
    pairs = [PAIRS[0], *[("They wait.", "Ils attendent.")] * 4]
    found = check(text(tmp_path, pairs))
    assert len({finding.id for finding in found}) == 4
    left = check(text(tmp_path, pairs), accepted=accept(found[2]))
    assert [finding.line for finding in left] == [2, 3, 5]


def test_it_does_not_pass_to_an_equal_line_when_its_own_is_corrected(tmp_path):
    pairs = [*PAIRS[:2], *OTHERS, *PAIRS[:2]]
    first, second = check(text(tmp_path, pairs))
    (path := tmp_path / "accepted").write_text(first.to_json())
    pairs[1] = (PAIRS[1][0], "Elles sont parties à midi.")
    assert [one.id for one in check(text(tmp_path, pairs), accepted=path)] == [second.id]


def test_ids_alone_are_enough_and_may_come_in_several_files(tmp_path):
    paths = save(tmp_path, "_It_ is heavy and it is green.", "_Il_ est lourd et il est vert.")
    first, second = check(paths, "elle")
    (new := tmp_path / "new").write_text(json.dumps({"id": first.id}))
    old_id = identity.digest("", "_It_ is heavy and it is green.", "il", 0)[:16]
    (old := tmp_path / "old").write_text(json.dumps({"id": old_id}))
    assert check(paths, "elle", accepted=new) == [second]
    assert check(paths, "elle", accepted=old) == [first]
    assert not check(paths, "elle", accepted=[new, old])


def test_a_line_tells_apart_the_findings_that_shared_an_id(tmp_path):
    paths = [CASES / "same-source-twice" / name for name in ("en.srt", "fr.srt")]
    shared = identity.digest("Where is my bike?", "It is in the garage.", "il", 0)[:16]
    (path := tmp_path / "accepted").write_text(json.dumps({"id": shared, "line": 39}))
    assert [finding.cue for finding in check(paths, "elle", accepted=path)] == [2, 4, 6, 8]


@pytest.mark.parametrize(
    "line", ["[]", "{}", '{"id": 1}', '{"id": "a", "anchor": "b"}', '{"id": "a", "line": "2"}']
)
def test_a_damaged_entry_is_refused(line):
    with pytest.raises(tfpronoun.InputError, match="saved:2: this is not a finding"):
        list(accepted.parse_accepted(["# Why", line], "saved"))
