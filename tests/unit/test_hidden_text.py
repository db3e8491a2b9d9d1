"""Markup hides no word in any format, and a correction near it is whole or not made."""

import csv
import shutil
import subprocess
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tfpronoun
from tests.checking import FORMATS, Sure, ass, fixed, save, srt, table, texts, xliff1, xliff2
from tfpronoun.checking.formats import reading
from tfpronoun.checking.formats.bitext import Skip
from tfpronoun.checking.sentences import split_into_sentences

CASES = Path(__file__).parents[1] / "cases"
COWS = ("The cows escaped.", "Les vaches se sont échappées.")
WRITERS = FORMATS | {
    "xliff1-cdata": lambda pairs: [xliff1(pairs, markup="<![CDATA[{}]]>".format)],
    "xliff2-raw": lambda pairs: [
        xliff2(pairs, markup=lambda text: f"<p><a>{escape(text)}</a></p>")
    ],
    "csv-quoted": lambda pairs: [table([("en", "fr"), *pairs], ";", quoting=csv.QUOTE_ALL)],
}


def check(*paths, model=None):
    return tfpronoun.check(model or Sure("elles"), *paths, unsafe_fixes=True)


def files(name):
    """A case's bilingual file, or its source and its translation."""
    return sorted((CASES / name).iterdir()) if (CASES / name).is_dir() else [CASES / name]


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("reading/xliff-raw-paragraph", {"Ils sont descendus": "Elles sont descendues"}),
        ("reading/phrase-tags", {"ils sont descendus": "elles sont descendues"}),
        ("reading/po-less-than", {"ils descendent": "elles descendent"}),
        ("reading/po-comment-no-space", {"Ils sont descendus": "Elles sont descendues"}),
        ("reading/po-new-flags", {"Ils sont descendus": "Elles sont descendues"}),
        ("reading/all-fuzzy/fr.po", {"Ils sont descendus": "Elles sont descendues"}),
        ("reading/all-fuzzy/doc.xlf", {"Ils sont descendus": "Elles sont descendues"}),
        ("reading/ass-sign-hides-noun", {"Ils sont descendus": "Elles sont descendues"}),
        ("fixing/xliff-raw-bold", {"Ils sont <b>descendus": "Elles sont <b>descendues"}),
        (
            "fixing/phrase-tag-on-pronoun",
            {"Ils&lt;b} sont descendus": "Elles&lt;b} sont descendues"},
        ),
        ("fixing/po-tilde-key", {"Ils sont des~cendus": "Elles sont des~cendues"}),
        ("fixing/ass-sign-in-sentence", {"Ils sont": "Elles sont", "descendus": "descendues"}),
    ],
)
def test_the_case_is_corrected_whole(tmp_path, name, changes):
    review = check(*(paths := files(name)))
    (finding,) = review.findings
    assert finding.previous_target.startswith("Les vaches") and not review.unchecked
    expected = paths[-1].read_text("utf-8")
    for old, new in changes.items():
        expected = expected.replace(old, new)
    assert fixed(review, tmp_path).decode() == expected


def test_an_entry_of_another_file_and_context_is_no_context():
    model = Sure(lambda example: ["elle" if "connection" in example.context else "il"])
    review = check(*files("judging/po-unrelated-entry"), model=model)
    assert review.pronouns == 1 and not review.findings


@pytest.mark.parametrize(
    ("first", "second", "is_unrelated"),
    [
        ("#: a.page:10", "#: b.page:3\n#: a.page:14", False),
        ("#: a.page", "#: a.page", False),
        ("", "#: a.c:12", False),
        ('msgctxt "line 9"', 'msgctxt "line 10"', False),
        ("#: a.page:10", "#: b.page:14", True),
        ("#: a.c:10", "#: a.c:900", True),
        ("#: a.c:10", '#: a.c:11\nmsgctxt "file"', True),
    ],
)
def test_which_entry_is_context(tmp_path, first, second, is_unrelated):
    text = f'{first}\nmsgid "A."\nmsgstr "Un."\n\n{second}\nmsgid "B."\nmsgstr "Deux."\n'
    (pairs,) = reading.read(*save(tmp_path, text)).documents
    assert [pair.is_unrelated for pair in pairs] == [False, is_unrelated]


@pytest.mark.parametrize(
    ("comments", "skip"),
    [
        ("#, fuzzy", None),
        ('#, fuzzy\n#| msgctxt "old"\n#| msgid ""\n#| "They "\n#| "left."', None),
        ('#| msgid "They ran."', None),
        ('#, fuzzy\n#~| msgid "A"\n#~ msgid "B"\n#~ msgstr "C"\n#| msgid "They ran."', None),
        ('#,c-format,fuzzy\n#|msgid "They ran."', Skip.STALE),
        ('#= fuzzy\n#| msgid "They ran."', Skip.STALE),
    ],
)
def test_only_a_changed_source_is_out_of_date(tmp_path, comments, skip):
    text = f'{comments}\nmsgid "They left."\nmsgstr "Ils partent."\n'
    assert reading.read(*save(tmp_path, text)).documents[0][0].skip == skip


@pytest.mark.parametrize(
    ("state", "skip"),
    [
        ('state="new"', None),
        ('state="needs-l10n"', None),
        ('state="needs-translation" state-qualifier="mt-suggestion"', None),
        ('state="needs-translation"', Skip.STALE),
    ],
)
def test_a_machines_draft_is_not_out_of_date(tmp_path, state, skip):
    text = xliff1([COWS]).replace("<target>", f"<target {state}>", 1)
    assert reading.read(*save(tmp_path, text)).documents[0][0].skip == skip


HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'
SPELLINGS = [
    'msgid "They left." msgstr "Ils sont allés."',
    'msgid"They " "left."msgstr"Ils sont ""allés." # A note.\n',
    'msgid\n"They left."\n\n\tmsgstr\n\n  "Ils sont allés."\n#\n#~\n#.\n#:\n#,\n',
    'msgid "They left."\nmsgstr "Ils so\\\nnt \\\nallés."\n',
    'msgid "They left."\nmsgstr "\\111ls\\40sont\\x20" "all\\303\\xa9s."\n',
    'domain "messages"\nmsgid "They left."\nmsgstr "Ils sont allés."\n',
    '#msgid "A"\n#!x\n#= y\n# a\\\nb\nmsgid "They left."\nmsgstr "Ils sont allés."\n',
    'msgid "They left." msgid_plural "They left."\nmsgstr [ 0 ] "Ils sont allés."\n',
    'msgid "They left."\nmsgstr "Ils sont all\\303" "\\251s."\n',
    '# a\rb\n# c\\\nmsgid is a word\nmsgid "They left."\nmsg\\\nstr "Ils sont allés."\n',
    '#~msgid "A"\n#~msgstr "B"\nmsgctxt ""\nmsgid "They left."\fmsgstr "Ils sont allés."\r\n',
]


@pytest.mark.parametrize("entry", SPELLINGS)
def test_every_spelling_that_msgfmt_accepts_is_read(tmp_path, entry):
    assert texts(tmp_path, HEADER + entry) == [("They left.", "Ils sont allés.")]
    if msgfmt := shutil.which("msgfmt"):
        subprocess.run([msgfmt, "-o", tmp_path / "mo", tmp_path / "source"], check=True)
        assert "Ils sont allés.".encode() in (tmp_path / "mo").read_bytes()


@pytest.mark.parametrize("entry", ['msgid "A"\nmsgid "B"\nmsgstr "C"', 'msgctxt "A"\nmsgstr "B"'])
def test_a_keyword_out_of_place_is_refused(tmp_path, entry):
    with pytest.raises(tfpronoun.InputError, match=r"source:4: msg\w+ is out of place"):
        texts(tmp_path, HEADER + entry)


def test_a_comment_in_another_encoding_is_kept(tmp_path):
    def written(target):
        entry = f'msgid "They left."\nmsgstr "{target}"\n'
        return "# Dépôt\n".encode("latin-1") + (HEADER + entry).encode()

    review = check(*save(tmp_path, written("Ils sont allés.")))
    assert fixed(review, tmp_path) == written("Elles sont allées.")
    with pytest.raises(tfpronoun.InputError, match="source:"):
        texts(tmp_path, written("Ils sont allés là.").replace("à".encode(), b"\xe0"))


REAL_TAGS = ["<b>", "</b>", "<br/>", "<x-y/>", "</1>", '<a href="/a">', "<font color=#fff>"]
PHRASE_CODES = ["{1>", "<1}", "{b>", "<b}", "{2}"]
NOT_TAGS = ["<", ">", "<{} ", " {}>", "<{}, ", "<3 ", "[{}]", "{{{} {} ", "&", "~", "_", "*", "% "]
NOT_TAGS += ["<{}>", "B<{}>", "\\f", "§", "^1", "[1m", "''", "\\", "@", "<!-- {} -->"]
NOT_TAGS += ["<{} {}>", "<!", "/", "|", "#", "= ", "$", "`", "<rt ", "-", "'", '"', " ", " ", ", "]


@pytest.mark.parametrize("kind", WRITERS)
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(marks=st.lists(st.sampled_from(REAL_TAGS + PHRASE_CODES + NOT_TAGS), max_size=8))
def test_every_letter_outside_a_tag_reaches_the_checker(tmp_path_factory, kind, marks):
    """The words have letters that no tag has."""
    if kind == "ass":  # It shows nothing of what stands in braces.
        marks = [mark for mark in marks if mark not in PHRASE_CODES and "{{" not in mark]
    written = [mark.format("éà", "ùç") if mark in NOT_TAGS else mark for mark in marks]
    unit = "Ils ont " + "".join(f"{mark}ôî ê " for mark in written) + "vu."
    paths = save(tmp_path_factory.mktemp("unit"), *WRITERS[kind]([COWS, (unit, unit), COWS]))
    sentences = split_into_sentences(reading.read(*paths), tfpronoun.load_task("en-fr"))
    seen = "".join(form for sentence in sentences for form in sentence.target.forms)
    expected = COWS[1] + unit + COWS[1]
    assert [c for c in seen if not c.isascii()] == [c for c in expected if not c.isascii()]


@pytest.mark.parametrize("kind", [kind for kind in WRITERS if kind != "ass"])
@pytest.mark.parametrize(
    "form", ["{{1>{}<1}} {} {{b>{}<b}}.", "{{2}}{} {} {}{{3}}.", "<i>{} {}</i> <b>{}</b>."]
)
def test_codes_and_tags_hide_no_agreement(tmp_path, kind, form):
    def written(*words):
        return WRITERS[kind]([COWS, (form.format("They", "have", "left"), form.format(*words))])

    review = check(*save(tmp_path, *written("Ils", "sont", "partis")))
    assert fixed(review, tmp_path).decode() == written("Elles", "sont", "parties")[-1]


@pytest.mark.parametrize(
    ("raw", "read"),
    [
        ("<ul><li>Un</li><li>ils vont</li></ul>", "Un ils vont"),
        ("Oui<br/>ils <em>vont</em> H<sub>2</sub>O", "Oui ils vont H2 O"),
        ("<span>Oui.</span><span>Ils</span> <del>ne </del>v<u>on</u>t", "Oui. Ils vont"),
        ("Oui<bpt>&lt;p&gt;</bpt>ils vont<ept>&lt;/p&gt;</ept>", "Oui ils vont"),
    ],
)
def test_raw_html_in_xliff(tmp_path, raw, read):
    assert texts(tmp_path, xliff1([("They go", raw)], markup=str)) == [("They go", read)]


def test_text_between_segments_and_in_branches_is_read(tmp_path):
    text = xliff2([COWS]).replace("</ignorable>", "<target>Ils vont.</target></ignorable>")
    assert texts(tmp_path, text) == [COWS, ("", "Ils vont.")]
    ((_, target),) = texts(tmp_path, *FORMATS["po"]([("A", "{n, plural, one {Il} other {Ils}}")]))
    assert target == "{n, plural, one {Il} other {Ils}}"


@pytest.mark.parametrize("kind", ["po", "xliff1"])
@pytest.mark.parametrize("key", "_&~")
@pytest.mark.parametrize("form", ["{1}{0} sont {2}cendu{3}.", "{0} sont {2}{1}cendu{3}."])
def test_an_access_key_hides_no_agreement(tmp_path, kind, key, form):
    def written(pronoun, ending):
        return FORMATS[kind]([COWS, ("They went down.", form.format(pronoun, key, "des", ending))])

    review = check(*save(tmp_path, *written("Ils", "s")))
    assert fixed(review, tmp_path).decode() == written("Elles", "es")[-1]


@pytest.mark.parametrize(
    ("kind", "targets"),
    [
        ("po", ["Ils sont %s."]),
        ("po", ["Ils sont :state."]),
        ("po", ["Ils {verb} descendus."]),
        ("po", ["Ils sont des-\ncendus."]),
        ("text", ["Ils sont des*cen*dus."]),
        ("po", ["Ils ne sont pas {state}, hélas."]),
        ("po", ["I~ls sont descendus."]),
        ("po", ["Ils sont des^cendus."]),
        ("text", ["Ils sont [b]descendus[/b]."]),
        ("text", ["Ils sont [1]descendus[/1]."]),
        ("text", ["Ils sont {0}."]),
        ("csv", [r"Ils sont \c[2]descendus."]),
        ("raw", ['Ils sont <ph id="1">descendus</ph>.']),
        ("xliff1", ["Ils sont :", "Descendus à la rivière."]),
        ("xliff2", ["Ils sont partis ce matin", "et sont restés à la rivière."]),
        ("xliff1", ["Ils ont fui hier", "Et sont restés à la rivière."]),
        ("srt", ["Ils sont...", "Descendus à la rivière."]),
    ],
)
def test_what_is_not_all_seen_is_not_corrected(tmp_path, kind, targets):
    sources = ["They went down this morning", "And stayed at the river."]
    pairs = [COWS, *zip(sources, targets, strict=False)]
    written = [xliff1(pairs, markup=str)] if kind == "raw" else FORMATS[kind](pairs)
    if kind == "srt":
        written[0] = srt([COWS[0], "They went...", "Down to the river."])
    review = check(*save(tmp_path, *written))
    assert [finding.obstacle for finding in review.findings] in (["markup"], ["agreement"])
    assert fixed(review, tmp_path).decode() == written[-1]


VARIABLES = ["{{ state | lower }}", "{{ t('x') }}", "<%= x %>", "{{{x}}}", "{% t 'a.b' %}", "{$x}"]
VARIABLES += ["#{ x.to_s }", "${ a ? b : c }", "[[ x ]]", "<?= $x ?>", "« {{ x | y }} »", "{x!r}"]


@pytest.mark.parametrize("kind", ["text", "po", "xliff1"])
@pytest.mark.parametrize("variable", VARIABLES)
def test_a_variable_of_any_template_is_an_obstacle_where_it_may_agree(tmp_path, kind, variable):
    pairs = [COWS, (f"They are {variable}.", f"Ils sont {variable}.")]
    (finding,) = check(*save(tmp_path, *FORMATS[kind](pairs))).findings
    assert finding.obstacle in ("markup", "agreement")


@pytest.mark.parametrize("kind", ["text", "po", "csv", "xliff1"])
@pytest.mark.parametrize(
    "form", ["{{{}}}", "{{{{{}}}}}", "{{{{ {} }}}}", "{{n, select, cows {{{}}} other {{}}}}"]
)
def test_a_translated_word_in_braces_is_reported_and_not_rewritten(tmp_path, kind, form):
    pairs = [COWS, (f"{form.format('They')} left.", f"{form.format('Ils')} sont partis.")]
    (finding,) = check(*save(tmp_path, *FORMATS[kind](pairs))).findings
    assert finding.found == "Ils" and finding.obstacle


@pytest.mark.parametrize("kind", ["text", "po", "csv", "xliff1"])
@pytest.mark.parametrize("variable", ["{ils}", "{{ ils }}", "{{ ils | upper }}"])
def test_a_variable_with_the_name_of_a_pronoun_is_never_rewritten(tmp_path, kind, variable):
    written = FORMATS[kind]([COWS, (f"Now {variable} run.", f"Alors {variable} courent.")])
    assert fixed(check(*save(tmp_path, *written)), tmp_path).decode() == written[-1]


@pytest.mark.parametrize("kind", ["srt", "ass"])
@pytest.mark.parametrize(
    "targets",
    [
        ["Ils sont", "Quoi ?", "descendus à la rivière."],
        ["Ils sont", "(bruit)", "descendus à la rivière."],
        ["Ils ont fui,", "♪ La la ♪", "et sont restés à la rivière."],
        ["Fatigués,", "Quoi ?", "ils ont fui vers la rivière."],
    ],
)
def test_an_interrupted_sentence_is_not_half_corrected(tmp_path, kind, targets):
    sources = ["They went", "What?", "down to the river."]
    if "ils" in targets[2]:
        sources = ["Tired,", "What?", "they fled to the river."]
    written = FORMATS[kind]([COWS, *zip(sources, targets, strict=True)])
    (finding,) = check(*save(tmp_path, *written)).findings
    assert finding.obstacle in ("markup", "agreement")


UNKNOWN = ["B<{}>", "<{}>", r"\fB{}\fR", "§a{}§r", "^1{}^7", "%s{}%s", "\x1b[1m{}\x1b[0m", "''{}''"]
UNKNOWN += ["={}=", "({})", "\ue000{}\ue001", r"\emph{{{}}}", "‹b›{}‹/b›", "<%= a %> {}", r"\c1{}"]


@pytest.mark.parametrize("kind", ["text", "srt", "po", "xliff1"])
@pytest.mark.parametrize("form", UNKNOWN)
def test_around_any_word_markup_gives_a_whole_correction_or_none(tmp_path, kind, form):
    def written(n, *sides):
        sides = [side.split() for side in ("They have left", *sides)]
        pair = [" ".join([*own[:n], form.format(own[n]), *own[n + 1 :]]) + "." for own in sides]
        return FORMATS[kind]([COWS, pair])

    for n in range(3):
        review = check(*save(tmp_path, *written(n, "Ils sont partis")))
        (finding,) = review.findings
        expected = written(n, "Ils sont partis" if finding.obstacle else "Elles sont parties")
        assert fixed(review, tmp_path).decode() == expected[-1]


@pytest.mark.parametrize("kind", FORMATS)
def test_a_tag_within_a_word_hides_nothing(tmp_path, kind):
    def written(target):
        return FORMATS[kind]([COWS, ("They have left.", target)])

    review = check(*save(tmp_path, *written("Il<u>s</u> sont par<b>t</b>is.")))
    assert fixed(review, tmp_path).decode() == written("Elle<u>s</u> sont par<b>t</b>ies.")[-1]


def test_a_caption_that_grows_is_corrected_in_every_cue(tmp_path):
    def written(first, one, two, three, four):
        cues = [one, f"{one} {two}", f"{one} {two}\n{three}", f"{one} {two}\n{three} {four}"]
        cues += [f"{three} {four}\n2024."]
        return srt([first, *cues], [(0, 3), *((4 + n / 2, 4.5 + n / 2) for n in range(5))])

    source = written(COWS[0], "They", "have", "left", "in")
    review = check(*save(tmp_path, source, written(COWS[1], "Ils", "sont", "partis", "en")))
    assert review.pronouns == 1
    assert fixed(review, tmp_path).decode() == written(COWS[1], "Elles", "sont", "parties", "en")


@pytest.mark.parametrize(("file", "is_unrelated"), [("a.html", False), ("b.html", True)])
def test_a_unit_from_another_source_file_is_no_context(tmp_path, file, is_unrelated):
    group = '<context-group><context context-type="sourcefile">{}</context></context-group>'
    text = xliff1([COWS, COWS]).replace("</trans-unit>", group + "</trans-unit>")
    (pairs,) = reading.read(*save(tmp_path, text.format("a.html", file))).documents
    assert [pair.is_unrelated for pair in pairs] == [False, is_unrelated]


@pytest.mark.parametrize(
    "target", ["Ils sont dans %s.", "Ils sont %d.", "Ils vont à {2}", "Ils sont à {{ a | b }}."]
)
def test_a_variable_that_cannot_agree_is_no_obstacle(tmp_path, target):
    review = check(*save(tmp_path, *FORMATS["po"]([COWS, ("They are in %s.", target)])))
    assert [finding.obstacle for finding in review.findings] == [None]


def with_sign(lines, style, text, times="0:00:05.00,0:00:09.00"):
    return ass(lines) + f"Dialogue: 0,{times},{style},,0,0,0,,{text}\n"


@pytest.mark.parametrize(
    ("style", "tags"),
    [("Signs", ""), ("EpTitle", ""), ("B", r"{\pos(9,9)}"), ("B", ""), ("Default", r"{\an7}")],
)
def test_a_sign_is_apart_from_the_dialogue_and_is_checked(tmp_path, style, tags):
    source = with_sign([COWS[0], "They went", "down."], style, f"{tags}They are open")
    target = with_sign([COWS[1], "Ils sont", "descendus."], style, f"{tags}Ils sont ouverts")
    assert texts(tmp_path, source, target) == [
        COWS,
        ("They went down.", "Ils sont descendus."),
        ("They are open", "Ils sont ouverts"),
    ]
    review = check(*save(tmp_path, source, target), model=(model := Sure("elles")))
    assert review.pronouns == 2 and [one.context for one in model.seen][-1] == ""


@pytest.mark.parametrize(
    ("style", "text", "times"),
    [
        ("Default", r"{\pos(3,4)}Magasin", "0:00:07.00,0:00:08.00"),
        ("Default", r"{\pos(3,4)}Défense d'entrer !", "0:00:05.00,0:00:09.00"),
        ("Default", r"{\move(1,2,3,4)}Magasin", "0:00:03.00,0:00:04.00"),
        ("Default", r"{\an8\fs40}MAGASIN", "0:00:03.00,0:00:04.00"),
        ("Default", "MAGASIN", "0:00:05.00,0:00:09.00"),
        ("Inscription", "Magasin.", "0:00:05.00,0:00:09.00"),
    ],
)
def test_a_sign_is_known_by_its_looks_and_its_place_in_the_dialogue(tmp_path, style, text, times):
    source, target = (
        with_sign(lines, style, text, times).replace(",,{\\an8}", ",,")
        for lines in ([COWS[0], "They went", "down."], [COWS[1], "Ils sont", "descendus."])
    )
    assert texts(tmp_path, source, target)[:2] == [COWS, ("They went down.", "Ils sont descendus.")]


@pytest.mark.parametrize(
    "cues", [["ILS SONT", "PARTIS !"], ["ILS", "sont partis."], ["Ils sont", "PARTIS"]]
)
def test_shouted_dialogue_is_dialogue(tmp_path, cues):
    subtitles = srt([COWS[1], "Oui, hier.", "Ah bon ?", *cues])
    assert len(reading.read(*save(tmp_path, subtitles, subtitles)).documents) == 1


def test_a_sign_that_the_source_lacks_is_counted(tmp_path):
    target = with_sign([COWS[1], "Ils sont partis."], "Sign", "Ils ouvrent")
    review = check(*save(tmp_path, srt([COWS[0], "They left."]), target))
    assert review.pronouns == 1 and [one.cue for one in review.unchecked] == [4]


def test_a_sign_is_known_by_the_other_files_style(tmp_path):
    times = [(0, 3), (4, 7), (5, 9), (8, 11)]
    source = srt([COWS[0], "They went", "Shop", "down."], times)
    target = with_sign([COWS[1], "Ils sont", "descendus."], "Sign", "Magasin")
    expected = [COWS, ("They went down.", "Ils sont descendus."), ("Shop", "Magasin")]
    assert texts(tmp_path, source, target) == expected


@pytest.mark.parametrize(("style", "tags"), [("Italics", ""), ("Default", r"{\pos(9,9)}")])
def test_dialogue_in_another_style_or_place_is_dialogue(tmp_path, style, tags):
    source, target = (
        with_sign([first], style, tags + second, "0:00:04.00,0:00:07.00")
        for first, second in zip(COWS, ("They left.", "Ils sont partis."), strict=True)
    )
    assert len(reading.read(*save(tmp_path, source, target)).documents) == 1
