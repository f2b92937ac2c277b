"""CSV files as people save them, and with the quotes that they get wrong."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import summ_core
from summ_core import SummscopeError

STORY = (
    "The ferry sank.\n\nIt was old, they said.\n\nThe mayor said {}.\n\nRepairs begin, at last.{}"
)


def read(text, name="a.csv"):
    return summ_core.read_table(text.encode(), name)


@given(
    st.lists(st.lists(st.text('ab ,;|"\n', max_size=9), min_size=3, max_size=3), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([["text"], ["Bericht", "Kurz"], ["id", "text", "summary"]]),
)
def test_a_well_formed_file_reads_as_it_was_written(rows, separator, quoting, header):
    rows = [
        [f"{cell.strip()}x"[: 9 + len(cell) % 2].strip() for cell in row[: len(header)]]
        for row in rows
    ]
    rows = [row for row in rows if row[0].strip(",;|\n ")] or [["x"] * len(header)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([header, *rows])
    table = read(text.getvalue())
    assert (table.rows, table.problems) == ([dict(zip(header, x, strict=True)) for x in rows], {})


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("columns", ["id text summary", "text summary", "id text", "text"])
@pytest.mark.parametrize(
    "story",
    [
        STORY.format('"never again', ""),
        STORY.format('"never again"', ""),
        STORY.format('never", and left', ""),
        STORY.format("no", ' "Soon.'),
        STORY.format("no", "").replace("ferry", '12" ferry'),
        STORY.format("no", "").replace("said.", 'said."'),
        STORY.format("no", "").replace("It was", '"It was'),
        STORY.format('"never again', "").replace("\n\n", "\n"),
    ],
    ids=range(8),
)
def test_a_stray_quote_among_paragraphs_is_refused_with_its_line(story, columns, separator):
    def line(number, text):
        cells = {"id": str(number), "text": text, "summary": "Short"}
        return separator.join(cells[name] for name in columns.split())

    texts = ["It rained.", f'"{story}"', "It snowed.", '"It froze, then\nthawed."']
    last = 3 + story.count("\n")
    with pytest.raises(SummscopeError, match=rf"a\.csv, line (3|{last}): a quote"):
        read("\n".join([columns.replace(" ", separator), *map(line, range(4), texts)]))


def test_a_lost_closing_quote_is_refused_with_the_line_of_its_cell():
    with pytest.raises(SummscopeError, match="line 3: a quote is not closed"):
        read('id,text,summary\n\n1,"It sank.\n\nIt was old.,Sunk\n2,It rained.,Rain\n3,"A, b",C\n')


def test_quotes_that_are_not_doubled_within_one_line_cost_only_its_row():
    table = read('id,text\n1,"The "Tern" sank, at last."\n2,"It rained,\nthen froze."\n')
    assert table.problems == {0: "a quote is not closed, or is not doubled"}
    assert table.rows == [
        {"id": "1", "text": '"The "Tern" sank, at last."'},
        {"id": "2", "text": "It rained,\nthen froze."},
    ]


@given(
    st.lists(st.sampled_from(['"No," she said.', '"It sank.', 'It rose."', "Rain."]), min_size=1)
)
def test_a_tsv_that_was_written_without_quoting_keeps_its_quotes(texts):
    table = read("id\ttext\n" + "".join(f"{n}\t{x}\n" for n, x in enumerate(texts)), "a.tsv")
    assert ([row["text"] for row in table.rows], table.problems) == (texts, {})
    assert table.places == [f"line {n + 2}" for n in range(len(texts))]


def test_a_mark_for_inches_closes_no_cell():
    assert read('id,text\n1,"Pipes, long"\n2,Pipes of 12"\n').rows[1]["text"] == 'Pipes of 12"'


def test_repeated_names_stay_short_and_ambiguous():
    table = read("text," * 999 + "text\n" + "a," * 999 + "a\n")
    assert (len(table.rows[0]), max(map(len, table.columns))) == (1000, len("text'999"))
    with pytest.raises(SummscopeError, match="choose with --text-column"):
        table.text_column()


@pytest.mark.parametrize(
    "text",
    [
        "Rain closed the park\nBuses run late",
        "Rain closed park\nx",
        "It sank!\nx",
        "1,Rain shut the park\n2,x",
    ],
)
def test_a_first_text_does_not_become_the_header_unasked(text):
    table = read(text)
    with pytest.raises(SummscopeError, match="may have no header"):
        table.text_column()
    assert table.text_column(table.columns[-1])
    assert "taken as the header" in table.notes[0]


@pytest.mark.parametrize("name", ["Bericht", "News item", "Customer review text"])
def test_the_only_column_holds_the_texts_commas_and_all(name):
    table = read(f'{name}\nIt sank, and rose.\n"No," she said.\n')
    assert [row[table.text_column()] for row in table.rows] == [
        "It sank, and rose.",
        '"No," she said.',
    ]
    assert not table.problems


def test_what_is_above_the_header_is_left_out_with_a_note():
    table = read("Our news, by Ann\n\n\nBericht;Kurz\nIt sank, at last;Sunk\n")
    assert table.rows == [{"Bericht": "It sank, at last", "Kurz": "Sunk"}]
    assert table.notes == ["The header is on line 4; what is above it was left out."]


def test_a_cell_past_the_limit_costs_its_row(monkeypatch):
    monkeypatch.setattr("summ_core.limits.CELL_CHARACTERS", 20)
    table = read("id,text\n1," + "word " * 9 + "\n2,It sank.\n")
    assert (len(table.rows), table.problems) == (
        2,
        {0: "a cell is past the limit of 20 characters"},
    )


@given(st.text('ab,;"\n\r\t \0', max_size=60), st.sampled_from(["a.csv", "a.tsv"]))
def test_any_text_gives_rows_or_a_message(text, name):
    try:
        table = read(text, name)
    except SummscopeError:
        return
    assert len(table.rows) == len(table.places) > 0
