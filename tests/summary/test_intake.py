"""Any text: messy, foreign, long or short."""

import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import summ_core
from app.examples import NEWS
from summ_core import SummscopeError
from summ_core.layout.tidying import tidy
from summ_core.summary.intake import FOREIGN_NOTE, FRONT_MATTER_NOTE, take_in
from summ_core.text.english import is_content_word
from summ_core.text.tokens import split_tokens
from tests.documents.samples import STORY
from tests.tiny import tiny_summarizer

PIECES = [
    *'\n\r .-\u00ad\u200b\ufb01\ud800’"',
    "-\n",
    "\n\n",
    "By Ann Lee\n",
    "A ferry sank",
    STORY[:99],
]
texts = st.lists(st.one_of(st.text(max_size=6), st.sampled_from(PIECES)), max_size=14).map("".join)
REPORT = "\n\n".join(f"Part {n}\n\n{x.text}" for n in range(7) for x in NEWS.values())


@pytest.fixture(scope="module")
def model():
    return summ_core.load("writer")


def letters(text):
    return [c for c in unicodedata.normalize("NFKD", text).lower() if c.isalnum() and c.isascii()]


@given(texts)
def test_any_text_gives_a_summary_or_a_refusal_and_spans_point_at_their_tokens(text):
    summarizer = tiny_summarizer(unknown="avoid")
    try:
        summary, trace = summarizer.summarize(text), summarizer.explain(text)
    except SummscopeError as error:
        assert "nothing to summarize" in str(error)  # noqa: PT017
        return
    assert summary.text == trace.summary
    assert len(trace.text) == len(text)
    assert trace.to_json().encode()
    starts = [start for start, _ in trace.source_spans]
    assert starts == sorted(starts)
    for token, (start, end) in zip(trace.source_tokens, trace.source_spans, strict=True):
        assert letters(text[start:end]) == letters(token)
        assert text[start:end] == text[start:end].strip()
    assert {word.span for word in summary.words} <= {None, *trace.source_spans}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pass-\nengers", "passengers"),
        ("Oko-\r\n nedo", "Okonedo"),
        ("long-\nterm", "long-term"),
        ("35-\nyear", "35-year"),
        ("Anglo-\nFrench", "Anglo-French"),
        ("zib-\nzab and zib-zab", "zib-zab and zib-zab"),
        ("a dash -\nstays", "a dash -\nstays"),
    ],
)
def test_a_hyphen_at_a_line_s_end_stays_only_in_a_compound(text, expected):
    assert tidy(text).text == expected


@pytest.mark.parametrize(
    "opening",
    [
        "Ferry sinks in storm\n",
        "FERRY SINKS\n\nBy Ann Lee and Bo de Kim, Staff Reporters\n",
        "Is Our Harbour Safe?\n\n",
        "By Ann Lee | March 4, 2031\n\nUpdated 10:26 GMT, 5 March 2031\n\n",
        "The wreck on Monday. (AP Photo/Ann Lee)\n",
        "Figure 1: The wreck.\n\n",
        "Storm batters the U.S.\nBy Ann Lee, senior transport correspondent\n",
        "Ferry sinks\n\nNobody was hurt, say the crew.\n\nBy Ann Lee (ann@example.org)\n\n",
        "Published on Monday 3 May at 4pm\n\nThe wreck. Ann Lee/Getty Images\n\n",
    ],
)
def test_front_matter_is_left_out_with_a_note(opening):
    summary = summ_core.load("lead-3").summarize(opening + STORY)
    assert summary.text.startswith("A well-known orchard")
    assert summary.notes == (FRONT_MATTER_NOTE,)
    assert summary.words[0].span == (len(opening), len(opening) + 1)


@pytest.mark.parametrize(
    "opening",
    [
        "By Monday, the water had reached the town.\n\n",
        "By Monday\nthe water had reached the town.\n\n",
        "The inquiry was opened on Monday by Judge\nImogen Strand, who promised a report.\n",
        "Officials in the valley said on Monday that\nMarsh had been warned.\n",
        "It rained.\n\n",
        "The harbour board has formally asked top\nUS officials for a loan to mend the pier.\n",
        "Imogen Strand of the Water Board and\nAnn Lee met on Monday about the dam.\n",
        "A new history of the harbour was written\nby Ann Lee and Bo Kim.\n",
        "Published on 3 May, the report blames the council.\n\n",
        "Updated 2024 figures show a fall.\n\n",
        "The archive has been bought by Getty Images.\n\n",
        "Mend the pier\n\nRaise the wall\n\nDredge the river\n\nPay the crew\n\n",
        "March 4, 2031 was a wet day.\n\n",
        "The pier opened on Friday. It cost $2 million. (AP)\n\n",
        "Mayor Ann Lee opened Tarn Pier on Friday. (AP)\n\n",
        "Police held two men, says Dr. Lee of Tarn University (AP)\n\n",
        "Crews reopened the pier on Friday (Reuters)\n\n",
        "Our pier is open again! https://a.invalid/pier\n\n",
        "Our pier is open again 🎉\n\n",
        "Our pier is open again #harbour\n",
        "The board opened the new pier on Friday after two years of work\n\n",
    ],
)
def test_a_story_s_own_first_line_is_kept(opening):
    assert tidy(opening + STORY).text == opening + STORY


@pytest.mark.parametrize(
    ("text", "is_foreign"),
    [
        ("Le conseil municipal a promis une nouvelle barrière avant le printemps prochain.", True),
        (
            "Der Stadtrat hat bis zum nächsten Frühjahr eine neue Sperre versprochen, sagte sie.",
            True,
        ),
        ("El ayuntamiento ha prometido una nueva barrera antes de la próxima primavera.", True),
        ("Der Stadtrat verspricht eine neue Sperre gegen Hochwasser.", True),
        (
            "The kinase phosphorylates cytosolic substrates and inhibits apoptosis.",
            False,
        ),
        ("Городской совет пообещал построить новую дамбу.", True),
        ("市议会承诺在春季之前修建新的堤坝。", True),
        (
            "Mitochondrial transcription regulates the oxidative response of cells in the liver.",
            False,
        ),
        ("Zoë Ångström met Xóchitl Ibáñez, Nguyễn Văn and Oluwaseun Adeyemi in Łódź.", False),
    ],
)
def test_text_that_is_not_english_gets_a_warning(text, is_foreign):
    assert (FOREIGN_NOTE in summ_core.load("lead-3").summarize(text).notes) == is_foreign


def test_a_long_report_is_summarized_whole_and_each_section_can_be_traced(model):
    assert len(REPORT.split()) > 10_000
    spans = summ_core.split_sections(REPORT)
    assert "".join(REPORT[start:end] for start, end in spans) == REPORT
    assert model.summarize(REPORT).leaves_sections
    summary = model.summarize(REPORT, by_section=True, beam_size=1)
    assert (summary.tokens_read, summary.leaves_sections) == (summary.tokens_total, False)
    for word in (word for word in summary.words if word.origin == "copied" and word.text.isalpha()):
        assert spans[word.section][0] <= word.span[0] < spans[word.section][1]
        assert REPORT[slice(*word.span)].lower() == word.text.lower()
    paragraphs = summary.text.split("\n\n")
    assert len(paragraphs) == len(spans)
    assert model.explain(REPORT[slice(*spans[-1])], beam_size=1).summary == paragraphs[-1]


@given(
    st.lists(st.sampled_from(["word " * 450, "Heading\n\n", STORY, "Yes. ", "\n\n"]), max_size=9)
)
def test_sections_cover_any_text_and_each_fits_a_model(pieces):
    text = "Start. " + "".join(pieces)
    parts = [text[start:end] for start, end in summ_core.split_sections(text)]
    assert "".join(parts) == text
    assert all(0 < len(take_in(part).document.tokens) <= 400 for part in parts)


def test_a_section_loses_no_list_for_a_title():
    text = "\n\n".join([STORY, "Next steps", "Mend the pier", "Raise the wall"] * 12 + [STORY])
    read = [take_in(text[a:b]).tidied.text for a, b in summ_core.split_sections(text)]
    assert len(read) > 2
    assert "".join(read).count("Mend the pier") == "".join(read).count("Raise the wall") == 12


@pytest.mark.parametrize("name", ["article", "writer", "G00000"])
@pytest.mark.parametrize(
    "text", ["The ferry sank.", "Zoë Marsh sold 40 sheep. She was sad about it."]
)
def test_a_short_text_is_not_padded_with_invention(text, name):
    own = [token.word for token in split_tokens(text)]
    written = [token.word for token in split_tokens(summ_core.load(name).summarize(text).text)]
    assert len(written) <= len(own) + 1
    assert set(filter(is_content_word, written)) <= set(own)


def test_a_sentence_model_says_which_part_it_read():
    summary = summ_core.load("headline-base").summarize(STORY)
    assert re.search(r"only the first sentence: 17 of the text's \d+ words", summary.notes[0])
    assert STORY[: summary.characters_read].endswith("officials confirmed.")
