import gzip
import json
import lzma
import random

import pytest

from summ_core.io.cleaning import strip_page_furniture
from summ_core.io.corpus import Example, read_corpus
from summ_core.io.files import decode, read_text
from summ_core.models.source import make_source, to_actions, to_word
from summ_core.text.document import read_document
from summ_core.text.vocabulary import UNKNOWN
from tests.tiny import VOCABULARY


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["Zoë’s £5", "café", "It’s", "\x1b[1mIt sank.\x1b[0m", ""])
def test_text_is_read_in_the_usual_encodings(text, encoding, tmp_path):
    (tmp_path / "a.txt").write_text(text, encoding=encoding)
    assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_late_accent_decides_the_encoding(encoding):
    text = "The ferry sank on Monday.\n" * 200 + "Zoë said: “It’s gone.”\n" * 200
    assert decode(text.encode(encoding), "a.txt") == text


def test_sound_utf8_is_never_read_as_windows_1252():
    words = "The ferry sank on Monday , and the crew of five swam to the pier .".split()
    chance, odd = random.Random(0), ["Zoë", "£5", "°C", "级丛蛤罢", "🎉", "Łódź", "→", "½", "é"]
    for _ in range(60):
        text = " ".join(chance.sample(words, 8) + chance.sample(odd, 2))
        assert decode(text.encode(), "a.txt") == text


@pytest.mark.parametrize(
    ("suffix", "pack"), [("", bytes), (".gz", gzip.compress), (".xz", lzma.compress)]
)
def test_both_corpus_layouts_are_read(suffix, pack, tmp_path):
    path = tmp_path / f"corpus.jsonl{suffix}"
    rows = [
        {"article": "A\u2028.", "highlights": "B.\nC."},
        {"Source": "D.", "references": ["E", "F"]},
    ]
    examples = [Example("A\u2028.", ("B.\nC.",)), Example("D.", ("E", "F"))]
    for order in ([0, 0], [1, 1], [0, 1], [1, 0]):
        lines = (json.dumps(rows[i], ensure_ascii=False) for i in order)
        path.write_bytes(pack("\r\n\r\n".join(lines).encode()))
        assert read_corpus(path) == [examples[i] for i in order]


def test_a_newspaper_s_name_does_not_stand_in_for_a_missing_article(tmp_path):
    rows = [{"article": "A.", "source": "Post", "summary": "B"}, {"source": "Mail", "summary": "C"}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert [example.text for example in read_corpus(tmp_path / "a.jsonl")] == ["A.", ""]


@pytest.mark.parametrize(
    "article",
    [
        "a ferry sank . it was old .",
        "by . ann lee . and bo kim . a ferry sank . it was old .",
        "by . ann lee . published : . 10:26 est , 5 july 2013 . | . updated : . 10:57 est , "
        "5 july 2013 . a ferry sank . it was old .",
        "ship lost . by . ann lee . last updated at 1:55 am on 10th may 2012 . "
        "a ferry sank . it was old .",
        "a ferry sank . scroll down for video . it was old .",
    ],
)
def test_page_furniture_is_stripped(article):
    assert strip_page_furniture(article) == "a ferry sank . it was old ."


def test_a_stop_that_cannot_end_a_sentence_is_dropped():
    assert (
        strip_page_furniture("it hit the . pier , . then sank .") == "it hit the pier , then sank ."
    )


def test_numbers_share_an_embedding_but_are_copied_apart():
    document = read_document("In 2015, 2019 and 2015")
    source = make_source([document], VOCABULARY)
    shape, copies = VOCABULARY.ids["####"], VOCABULARY.output_size
    assert source.ids[0, [1, 3, 5]].tolist() == [shape] * 3
    assert source.copy_ids[0, [1, 3, 5]].tolist() == [copies + 1, copies + 3, copies + 1]
    summary = ["2019", "1850", "and", "zebra"]
    assert to_actions(summary, document, VOCABULARY, True) == [
        copies + 3,
        shape,
        copies + 4,
        UNKNOWN,
    ]
    assert to_actions(summary, document, VOCABULARY, False) == [shape, shape, UNKNOWN, UNKNOWN]
    assert to_word(copies + 3, document, VOCABULARY) == "2019"
