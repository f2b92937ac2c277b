"""What is left out of a plain text, and what must stay. All the texts are fictional."""

import pytest

import summ_core
from summ_core.layout.tidying import tidy
from summ_core.summary.intake import LEFT_OUT_NOTES, document_at, take_in
from tests.documents.samples import ENTRIES, PARAGRAPHS, STORY, wrapped

FIRST, SECOND, THIRD = PARAGRAPHS
LEAD = summ_core.load("lead-3")


def reading(text):
    document = take_in(text).document
    return document.words, document.sentence_of


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        *(
            (dateline + STORY, ["dateline"])
            for dateline in [
                "LONDON (Reuters) - ",
                "(CNN) -- ",
                "(CNN)",
                "Tal Amar, Syria (CNN)  -- ",
                "ST. LOUIS, Mo., March 4 (AP) — ",
                "WASHINGTON — ",
                "London (CNN Business)",
                "SAN JOSE--(BUSINESS WIRE)--",
                "KABUL, Afghanistan - ",
                "(Valley News) -- ",
            ]
        ),
        (f"Editor's note: Ann Lee farms.\n\nOSLO (AFP) – {STORY}", ["front matter", "dateline"]),
        (
            f"Yearbook\n\nPART 2\n\nREPAIRS\n\n2.1 The costs\n\nA. BACKGROUND\n\n{STORY}",
            ["front matter"],
        ),
        (
            "Floods in orchards\nAnn Lee1, Bo Kim2\n1 Tarn Institute\nlee@example.org\nAbstract\n"
            f"{wrapped(70)}\nKeywords: Floods; Orchards; Sheep.",
            ["front matter"],
        ),
        (f"Floods\n\nAnn Lee\n\nReceived in May.\n\nAbstract—{STORY}", ["front matter"]),
        (
            f"On floods\n\nAnn Lee and Bo Kim\n\nUniversity of Tarn, UK.\n\n{STORY}",
            ["front matter"],
        ),
        (f"{FIRST}\n\nThe rescue\n\n{SECOND}\n\n2. Next steps\n\n{THIRD}", ["heading"]),
        (f"{FIRST}\n\n## Who helped?\n\n{SECOND}\n\n* * *\n\n{THIRD}", ["heading"]),
        (f"{FIRST}\n\nFigure 2: The orchard in May.\n\n{SECOND}\n\n{THIRD}", ["caption"]),
        (f"{STORY}\n\n7 References\n\n" + "\n\n".join(ENTRIES), ["references"]),
        (f"{STORY}\n\n" + "\n".join(ENTRIES), ["references"]),
        (
            f"{FIRST}\n\nWorks Cited\n\n{ENTRIES[0]}\n\nAppendix\n\n{SECOND}\n\n{THIRD}",
            ["heading", "references"],
        ),
        (STORY.replace("ahead.", "ahead.[1]") + "\n\n[1] She has since moved it.", ["note"]),
        (f"\x1b]0;Log\x07\x1b[1;32mOSLO (AP) - {STORY}\x1b[0m", ["dateline"]),
        (f"1. {FIRST}\n2. {SECOND}\n3. {THIRD}", []),
        (f"a) {FIRST}\nb) {SECOND}\n• {THIRD}", []),
    ],
)
def test_what_is_not_the_story_is_left_out_with_a_note(text, kinds):
    assert reading(text) == reading(STORY)
    summary = LEAD.summarize(text)
    assert summary.notes == tuple(LEFT_OUT_NOTES[kind] for kind in kinds)
    assert all(text[slice(*word.span)] == word.text for word in summary.words)


@pytest.mark.parametrize(
    "text",
    [
        f"NASA — America's space agency — said so. {STORY}",
        f"The Water Board (WB) - a charity - said so. {STORY}",
        f"Abstract art was on show. {STORY}",
        f"{FIRST}\n\nShe asked for:\n\nA new barrier\n\nMore sheep\n\n{THIRD}",
        f'{FIRST}\n\n"It was bad," she added\n\n{THIRD}',
        f"{FIRST}\n\nSources said so in 2019.\n\n{SECOND}",
        f"{FIRST}\n\nTable 2 shows the damage.\n\n{THIRD}",
        "The flood was seen by a farmer who is now aged\n"
        "45. He lives by the river with his partner,\n"
        "J. Marsh, and has been there for many years\n- or so he says.",
        "Only a heading",
        f"{FIRST}\n\nThanks to all who came 🎉\n\n{THIRD}",
        "Lee et al. (2016) propose a wall. Kim (2019, 2020) disagrees.",
        "``It sank,'' he said. ``It was f**king old and s**t.''",
        "It covers 40 m² and holds 10³ litres of CO2 in mp3 files, says Fig.3 On p.5 It.",
        "It rose 2.5 Times.",
        "It rained. 40 Norwegians left.",
        "As shown in [3], x[1] was “[a]n error” [sic] in [2019].",
        "london -lrb- cnn -rrb- -- the ferry sank . [ 1 ] nobody was hurt .",
    ],
)
def test_in_doubt_it_stays(text):
    assert tidy(text).text == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rained.1 Sheep fled.2-4 Nobody drowned.5", "It rained. Sheep fled. Nobody drowned."),
        ('It rained in Oslo.12 "Run!"13 They ran.', 'It rained in Oslo. "Run!" They ran.'),
        (
            "It rained,1 and sheep2 fled in 2019.3 It froze.",
            "It rained, and sheep fled in 2019. It froze.",
        ),
        ("It rained. 1 Sheep fled. 2 Nobody drowned.(3)", "It rained. Sheep fled. Nobody drowned."),
        ("It rained.¹ Sheep²,³ fled in 2019⁴.", "It rained. Sheep fled in 2019."),
        (
            "It rained [1, 2]. Sheep fled.[3][a][citation needed] Odd.†",
            "It rained. Sheep fled. Odd.",
        ),
    ],
)
def test_note_marks_go(text, expected):
    assert LEAD.summarize(text).text == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "They want this:\n\n1. a higher wall;\n2. two cranes,\n3. a tug.",
            ["They want this:", "A higher wall.", "Two cranes."],
        ),
        (
            "- Mend the pier\n- Raise the wall\n\nIt is late.",
            ["Mend the pier.", "Raise the wall.", "It is late."],
        ),
        ("He called it ''a rushed job'' on Monday.", ['He called it "a rushed job" on Monday.']),
    ],
)
def test_lists_and_quotes_read_as_prose(text, expected):
    assert LEAD.summarize(text).sentences == expected


def test_an_emoji_or_an_address_is_one_token():
    assert reading("Ask 👨‍👩‍👧 at A.Lee@example.org")[0] == [
        "ask",
        "👨👩👧",
        "at",
        "a.lee@example.org",
    ]


def test_sections_start_at_their_headings_and_leave_out_the_bibliography():
    parts = [f"Part {n}\n\n" + "\n\n".join([STORY] * 3) + "\n\n" for n in range(3)]
    text = "".join(parts) + "References\n\n" + "\n\n".join(ENTRIES * 20)
    starts = [start for start, _ in summ_core.split_sections(text)]
    assert starts == [text.index(f"Part {n}") for n in range(3)]
    summary = LEAD.summarize(text, by_section=True)
    assert summary.text == "\n\n".join([LEAD.summarize(STORY).text] * 3)
    assert LEFT_OUT_NOTES["references"] in summary.notes


def test_a_trace_that_read_the_dateline_still_finds_its_tokens():
    text = "(CNN) -- It sank."
    assert document_at(text, [(0, 1), (1, 4)]).words[:2] == ["(", "cnn"]
    assert document_at(text, [(9, 11), (12, 16)]).words[:2] == ["it", "sank"]


def test_so_does_one_that_read_markdown_s_marks_but_not_a_note_s():
    spans = [(0, 2), (6, 7), (7, 11), (11, 12), (12, 13)]
    assert document_at("It[1] *sank*.", spans).words == ["it", "*", "sank", "*", "."]
