"""Each file holds the same fictional story among things that are not part of it."""

import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import summ_core
from summ_core.summary.intake import LEFT_OUT_NOTES, take_in
from tests.documents.samples import ENTRIES, PARAGRAPHS, STORY, TITLE, drawn, set_lines

FIRST, SECOND, THIRD = PARAGRAPHS
LINES = set_lines(STORY)
NARROW = [line[0] for line in set_lines(STORY, width=40)]
BY_ROW = sorted(range(len(NARROW)), key=lambda number: number % 6)
TEASER = '<h3><a href="/{0}">Singer cancels tour {0}</a></h3><p>Lola Brand has lost her voice.</p>'


def page(before="", after="", story=STORY):
    paragraphs = "".join(f"<p>{part}</p>" for part in story.split("\n\n"))
    html = f"<html><body class='has-video'><div id='main'><h1>{TITLE}</h1>"
    return f"{html}{before}{paragraphs}{after}</div></body></html>".encode()


def word(fill, *replacements):
    document, data, changed = docx.Document(), io.BytesIO(), io.BytesIO()
    fill(document)
    document.save(data)
    with zipfile.ZipFile(data) as source, zipfile.ZipFile(changed, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            for old, new in replacements:
                content = content.replace(old, new)
            target.writestr(name, content)
    return changed.getvalue()


def with_headings(document):
    outlined = document.styles.add_style("Kapitel", WD_STYLE_TYPE.PARAGRAPH)
    level = parse_xml(f'<w:outlineLvl {nsdecls("w")} w:val="0"/>')
    outlined.element.get_or_add_pPr().append(level)
    document.styles.add_style("Abschnitt", WD_STYLE_TYPE.PARAGRAPH).base_style = outlined
    for text, style in [
        ("The valley in review.", "Title"),
        ("Floods came early.", "Heading 1"),
        ("Part two", "Kapitel"),
        ("Trees stand in water.", "Caption"),
        (FIRST, None),
        ("Who came to help?", "Abschnitt"),
        (SECOND, "List Bullet"),
        (THIRD, None),
    ]:
        document.add_paragraph(text, style)


def with_hidden_text(document):
    document.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    paragraph = document.add_paragraph(FIRST)
    paragraph.add_run("12").font.superscript = True
    paragraph.add_run(" Check this.").font.hidden = True
    paragraph.add_run(" And this.", "Aside")
    for text in (SECOND, THIRD):
        document.add_paragraph(text)


def with_struck_text(document):
    document.styles.add_style("Gone", WD_STYLE_TYPE.CHARACTER).font.double_strike = True
    paragraph = document.add_paragraph(FIRST[:-1] + " ")
    paragraph.add_run("after all").font.strike = True
    paragraph.add_run(".").font.strike = False
    document.add_paragraph(SECOND).add_run(" Or more.", "Gone")
    document.add_paragraph(THIRD)


def struck(opening, closing, style=""):
    story = STORY.replace("Monday", f"{opening}Sunday{closing} <ins>Monday</ins>")
    return page(f"<style>{style}</style>", story=story)


PAPER = "\n\n".join(
    [
        "Ann Lee1, Bo Kim2, and Ned Pike1",
        "1 Tarn Institute of Rivers",
        "lee@example.org",
        "Abstract",
        FIRST,
        "Keywords: Floods, Orchards, Sheep.",
        "1 Introduction",
        SECOND,
        THIRD,
    ]
)
FILES = {
    "note-marks.html": page(story=STORY.replace("ahead.", 'ahead.<sup><a href="#a">[1]</a></sup>')),
    "raised-marks.html": page(story=STORY.replace("sheep", "sheep<sup>2</sup>")),
    "tags.html": page(
        '<p>The bill is due.</p><p>Ann (A.L.) Lee</p><p>Topics: <a href="/t">floods</a></p>'
    ),
    "player.html": page('<div class="clip-error"><p>Sorry, there is a fault.</p></div>'),
    "unnamed-player.html": page("<p>Your browser does not support this video.</p>"),
    "caption.html": page('<p class="imageCaption">Gulls perch on a crate.</p>'),
    "unnamed-caption.html": page('<div><img src="a.png"><p>Gulls perch on a crate.</p></div>'),
    "italic-caption.html": page('<p><img src="a.png"></p><p><em>Gulls perch.</em></p>'),
    "read-more.html": page(after='<p>Read more: <a href="/2">Chef wins a prize.</a></p>'),
    "hidden.html": page('<p style="display: none">Thank you for signing up.</p>'),
    "teasers.html": page(after=f"<ul><li>{TEASER.format(1)}</li><li>{TEASER.format(2)}</li></ul>"),
    "loose-teasers.html": page(after=TEASER.format(1) + TEASER.format(2)),
    "named-words.html": page(story=STORY.replace("Zoë", '<span class="author">Zoë</span>')),
    "del.html": struck("<del>", "</del>"),
    "s.html": struck("<s><b>", "</b></s>"),
    "inline-style.html": struck('<span style="text-decoration: red line-through">', "</span>"),
    "style-sheet.html": struck(
        '<span class="c3">',
        "</span>",
        "/* x */ p .c3, .old { text-decoration-line: line-through } .c4 { color: red }"
        "ins:hover { text-decoration: line-through } p::before { text-decoration: line-through }",
    ),
    "struck.docx": word(with_struck_text),
    "headings.md": f"# Rain.\n\n{FIRST}[^1]\n\n## Who came?\n\n- {SECOND}\n- {THIRD}".encode(),
    "headings.docx": word(with_headings),
    "translated-styles.docx": word(
        with_headings, (b'"Heading1"', b'"berschrift1"'), (b'"Caption"', b'"Beschriftung"')
    ),
    "hidden.docx": word(with_hidden_text),
    "macros.docm": word(
        with_headings,
        (
            b"openxmlformats-officedocument.wordprocessingml.document.main",
            b"ms-word.document.macroEnabled.main",
        ),
    ),
    "strict.docx": word(
        with_headings,
        (
            b"schemas.openxmlformats.org/wordprocessingml/2006",
            b"purl.oclc.org/ooxml/wordprocessingml",
        ),
        (b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"),
    ),
    "paper.pdf": drawn([("Floods in Orchards", 60, 105, 17), *set_lines(PAPER)]),
    "references.pdf": drawn(LINES, set_lines("\n\n".join(["References", *ENTRIES]))),
    "stamp.pdf": drawn([*LINES[:1], ("arXiv:9901.00001 4 Mar 2031", 20, 500, 18, 90)], LINES[1:]),
    "watermark.pdf": drawn([*LINES[:3], ("DRAFT", 100, 300, 60, 45), *LINES[3:]]),
    "sideways.pdf": drawn([(text, y, 700, size, 90) for text, _, y, size in LINES]),
    "drop-cap.pdf": drawn(
        [
            *LINES[:3],
            ("F", 60, 200, 32),
            *set_lines(SECOND[1:], 82, 188),
            *set_lines(THIRD, 60, 240),
        ]
    ),
    "drop-cap-word.pdf": drawn([("A", 36, 132, 32), (LINES[0][0][2:], 60, 120), *LINES[1:]]),
    "one-page-header.pdf": drawn(
        [("Read more at the Gazette.", 60, 30, 8), *LINES, ("All rights reserved.", 60, 810)]
    ),
    "line-numbers.pdf": drawn(
        [*LINES, *((str(n), 30, 120 + 12 * n) for n in range(6)), ("DRAFT", 520, 126)]
    ),
    "authors-side-by-side.pdf": drawn(
        [
            ("Floods in Orchards", 200, 60, 17),
            *set_lines("Ann Lee\n\nDept. of Rivers, University of Tarn", 60, 90),
            *set_lines("Bo van der Kim\n\nAcme Research, Oslo, Norway", 320, 90),
            ("Abstract", 120, 140),
            *((NARROW[n], 60 + 240 * (n // 6), 160 + 12 * (n % 6)) for n in range(len(NARROW))),
        ]
    ),
    "columns-by-row.pdf": drawn(
        [
            (TITLE, 100, 90, 16),
            *((NARROW[n], 60 + 240 * (n // 6), 120 + 12 * (n % 6)) for n in BY_ROW),
        ]
    ),
    "footnote-and-caption.pdf": drawn(
        [*LINES[:4], ("1 The owner has since moved.", 60, 700, 8)],
        [
            ("Figure 1: Trees stand in water.", 60, 130),
            *((t, x, y + 40) for t, x, y, _ in LINES[4:]),
        ],
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_only_the_story_is_read(name):
    found = take_in(summ_core.read_file(FILES[name], name)).document
    clean = take_in(STORY).document
    assert (found.words, found.sentence_of) == (clean.words, clean.sentence_of)


@pytest.mark.parametrize(
    "entry", ['<p class="video-text">{}</p>', '<h3><a href="/a">On the flood</a></h3><p>{}</p>']
)
def test_what_looks_like_clutter_stays_if_it_is_the_story(entry):
    text = summ_core.read_file(page("".join(map(entry.format, PARAGRAPHS)), story=""), "a.html")
    assert all(paragraph in text for paragraph in PARAGRAPHS)


@pytest.mark.parametrize(
    ("name", "kind"),
    [("paper.pdf", "front matter"), ("references.pdf", "references"), ("hidden.docx", "note")],
)
def test_the_note_travels_with_the_text(name, kind):
    pasted = "".join(summ_core.read_file(FILES[name], name))
    assert LEFT_OUT_NOTES[kind] in summ_core.load("lead-3").summarize(pasted).notes


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("del.html", ["struck out"]),
        ("struck.docx", ["struck out"]),
        ("one-page-header.pdf", ["running head"]),
        ("footnote-and-caption.pdf", ["caption", "note"]),
        ("sideways.pdf", []),
    ],
)
def test_what_a_file_s_text_lacks_is_noted(name, kinds):
    notes = summ_core.read_file_with_notes(FILES[name], name).notes
    assert notes == tuple(LEFT_OUT_NOTES[kind] for kind in kinds)


@pytest.mark.parametrize("ending", ["2019.", "$400.", "Table 2.", "at noon."])
def test_a_sentence_s_end_stays_when_it_is_alone_on_a_page_or_in_a_column(ending):
    body = [*set_lines(STORY, width=40), ("The owner gave us all of the figures in", 60, 280)]
    for data in (drawn(body, [(ending, 60, 40)]), drawn([*body, (ending, 320, 120)])):
        assert summ_core.read_file(data, "a.pdf").endswith(f"the figures in {ending}")


def test_small_print_without_a_note_s_mark_stays_and_breaks_no_sentence():
    small = "The prices hold until May."
    text = summ_core.read_file(drawn([*LINES[:2], (small, 60, 700, 8)], LINES[2:]), "a.pdf")
    assert text == "\n\n".join([FIRST, small, SECOND, THIRD])


def test_a_list_in_word_gets_no_doubled_stops():
    def fill(document):
        document.add_paragraph("The owner has asked for the following:")
        for text in ("a higher bank;", "two pumps;", "a boat."):
            document.add_paragraph(text, "List Bullet")

    summary = summ_core.load("lead-3").summarize(summ_core.read_file(word(fill), "list.docx"))
    assert summary.text == "The owner has asked for the following: A higher bank. Two pumps."


def test_a_list_and_a_subheading_in_a_pdf_read_as_their_text_does():
    items = ["A grant for new trees", "Forty pumps for the lower fields", "Pressure on the council"]
    above = f"{FIRST}\n\nShe has asked for two things:"
    pieces = [
        *set_lines(above),
        (items[0], 90, 180),
        (items[1], 90, 200),
        (items[2], 60, 230, 14),
        *set_lines(THIRD, y=250),
    ]
    assert summ_core.read_file(drawn(pieces), "a.pdf") == "\n\n".join([above, *items, THIRD])
