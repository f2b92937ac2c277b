"""Markdown, mail and subtitles, pasted and in files. All the texts are fictional."""

from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

import summ_core
from summ_core import SummscopeError
from summ_core.layout.tidying import tidy
from summ_core.summary.intake import LEFT_OUT_NOTES, take_in

LEAD = summ_core.load("lead-3")


def shown(text):
    return " ".join(take_in(text).tidied.text.split())


def assert_reads_as(text, expected, suffix):
    """Pasted, with Windows line ends, and as a file; each word's span must hold that word."""
    for form in (text, text.replace("\n", "\r\n")):
        assert shown(form) == expected
        assert shown(summ_core.read_file(form.encode(), f"a{suffix}")) == expected
        words = [word for word in LEAD.summarize(form).words if word.text.isalnum()]
        assert all(form[slice(*word.span)].lower() == word.text.lower() for word in words)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "# Pier opens\n\n**The board** opened the [pier](http://a.invalid/a_b) on *Friday*. "
            "It cost `$2` million. The vote was ~~lost~~ won.",
            "The board opened the pier on Friday. It cost $2 million. The vote was won.",
        ),
        ("Pier opens\n====\nIt opened _today_ ~~at **noon**~~.", "It opened today."),
        ("It cost <del>$5</del> $8 <s>in all</s>.", "It cost $8."),
        ("> It ***rained*** all\n> day on the pier.", "It rained all day on the pier."),
        ('See [it][a] ![A gull](g.png "Gull") now.\n\n[a]: http://a.invalid', "See it now."),
        (
            "## News\n1. **Piers:** two opened.\n   - One is *new*.",
            "Piers: two opened. One is new.",
        ),
        ("It is **so**.\n\n```\nx = 1\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |", "It is so."),
        ("It is **so**.\n\n```\nIt goes on.", "It is so. It goes on."),
        ("```markdown\nThe pier opened.\n```", "The pier opened."),
        ("It cost **\\$4** &amp; more.<br>It is <b>new</b>.", "It cost $4 & more. It is new."),
        ("**It** ran 5*3 and 4*2 on a_b_c in <unk>.", "It ran 5*3 and 4*2 on a_b_c in <unk>."),
        ("It is **so**.\n\n    It is indented.\n---", "It is so. It is indented."),
        (
            "It is **so**.\n\n~~~~~\nIt goes on.",
            "It is so. It goes on.",
        ),
        ("It **rose**.[1] It fell.\n\n[1]: http://a.invalid", "It rose. It fell."),
    ],
)
def test_markdown(text, expected):
    assert_reads_as(text, expected, ".md")


OWN = "The barn is shut all summer. We will keep the fair in the hall."
OLD = "We should move the fair to the barn. The hall is too small."
WROTE = "On Tue, 4 May 2031 at 09:12, Ann Lee <ann@example.org> wrote:"
HEADER = "From: Ann Lee\nSent: Tuesday, May 4, 2031 9:12 AM\nTo: Bo Kim\nSubject: The fair"


@pytest.mark.parametrize(
    "text",
    [
        f"{WROTE}\n> {OLD}\n>\n>> Any ideas?\n\n{OWN}\n\n-- \nBo Kim\nClub secretary\n",
        f"{OWN}\n\n{WROTE}\n\n> {OLD}",
        f"{OWN}\n\n--\nBo Kim\n\n{WROTE.replace('<ann', '<' + chr(10) + 'ann')}\n> {OLD}",
        f"{OWN}\n\n> {WROTE}\n>\n> {OLD}",
        f"{OWN}\n\nOn 4 May 2031, Ann Lee wrote:\n> {OLD}",
        f"{OWN}\n\nAm 04.05.31 um 09:12 schrieb Ann Lee <ann@example.org>:\n> {OLD}",
        f"{OWN}\n\n{WROTE}\n{OLD}",
        f"Ann Lee wrote:\n> {OLD}\n\n{OWN}",
        f"{OWN}\n\n-----Original Message-----\nFrom: Ann\nDate: 4 May\nTo: Bo\n\n{OLD}",
        f"{WROTE}\n> The barn?\n\n{OWN[:28]}\n\n> Where, then?\n\n{OWN[29:]}",
        f"{OWN}\n\n-----Original Message-----\n{HEADER}\n\n{OLD}",
        f"{OWN}\n\n{'_' * 32}\n{HEADER}\n\n{OLD}",
        f"{HEADER}\n\n{OWN}\n\n{HEADER}\n\n{OLD}",
        f"---------- Forwarded message ---------\n{HEADER}\n\n{OWN}",
    ],
)
def test_a_reply_reads_as_its_sender_s_own_words(text):
    assert_reads_as(text, OWN, ".txt")
    assert LEAD.summarize(text).notes


@pytest.mark.parametrize(
    "text",
    [
        f"{OWN}\n\nOn her blog, Ann Lee wrote:\n\n> {OLD}",
        f"{OWN}\n\nOn 4 May 2031, Ann Lee wrote:\n\n> {OLD}\n\nNobody agreed.",
        f"{WROTE}\n> {OLD}",
        f"Please see below for the plan.\n\n{HEADER}\n\n{OLD}",
        f"FYI\n\n{HEADER}\n\n{OLD}",
        f"{OWN}\n\nBegin forwarded message:\n\n{HEADER}\n\n{OLD}",
        f"The Garden Club's Memorandum\n\nTo: All\nFrom: Ann\nDate: 4 May\nSubject: Fair\n\n{OLD}",
        f"{OWN}\n\n--\n\n{OLD}",
    ],
)
def test_in_doubt_a_quotation_stays(text):
    assert OLD in shown(text)


def test_a_reply_needs_no_full_stop():
    assert shown(f"Good, see you there\n\n{HEADER}\n\n{OLD}") == "Good, see you there"


def mail(plain=None, html=None, subject="Re: The fair", **encoding):
    message = EmailMessage()
    message["From"], message["Subject"] = "Bo Kim <bo@example.org>", subject
    if plain:
        message.set_content(plain, **encoding)
    if html:
        (message.add_alternative if plain else message.set_content)(html, subtype="html")
    return message


PLAIN = f"{OWN}\n\n{WROTE}\n> {OLD}\n"
QUOTING = (
    f"<div>{OWN.replace('hall', '<strike>tent</strike> hall')}</div><div><br></div>-- <br>Bo Kim"
    f"<div>{WROTE.replace('<', '&lt;')}<br></div><blockquote><p>{OLD}</p></blockquote>"
)
OUTLOOK = "<style>p {{}}</style><p>{}</p><hr><div>{}</div><p>{}</p>".format(
    OWN, HEADER.replace("\n", "<br>\n").replace("From:", "<b>From:</b>"), OLD
)


@pytest.mark.parametrize(
    "message",
    [
        mail(PLAIN, cte="quoted-printable"),
        mail(PLAIN, charset="cp1252", cte="base64"),
        mail(html=QUOTING),
        mail(html=OUTLOOK),
        mail(PLAIN, QUOTING),
    ],
    ids=["plain", "base64", "html", "outlook", "both"],
)
@pytest.mark.parametrize("name", ["a.eml", "standard input"])
def test_a_saved_mail(message, name):
    text, notes = summ_core.read_file_with_notes(bytes(message), name)
    assert shown(text) == OWN
    assert LEFT_OUT_NOTES["quoted mail"] in notes


def test_a_forwarded_mail_is_read_and_an_attachment_is_named_as_unread():
    message = mail(f"{OWN}\n\n{HEADER}\n\n{OLD}", subject="FW: The fair")
    message.add_attachment("Minutes.", filename="minutes.txt")
    text, notes = summ_core.read_file_with_notes(bytes(message), "a.eml")
    assert shown(text) == f"{OWN} {OLD}"
    assert "Attachments were not read." in notes
    with pytest.raises(SummscopeError, match="no text of its own"):
        summ_core.read_file(bytes(mail()), "a.eml")


SPOKEN = "The board voted to dredge the bay in 2031 at last. Work starts in May & ends in June."
VTT = """WEBVTT
Kind: captions

NOTE Not spoken.

intro/1
00:01.000 --> 00:04.000 align:start
<v Ann Lee>The<00:01.300><c> board</c><00:01.800><c> voted</c> to
dredge the bay in
2031

00:04.000 --> 00:05.000
at last.</v>

NOTE
Nor is this.

intro/2
00:05.000 --> 00:09.000
<v.loud Bo Kim>Work starts in May &amp; ends in June.
"""
SRT = """1
00:00:01,000 --> 00:00:04,000
{\\an8}<i>The board voted to dredge
the bay in 2031</i>

2
00:00:08,000 --> 00:00:09,000
[applause]

3
00:00:09,000 --> 00:00:12,000
at last.
- Work starts in May & ends in June.
"""


def rolling(lines):
    """As YouTube writes them: each line is shown as it is spoken, alone, and above the next."""
    text, last = "WEBVTT\n", " "
    for second, line in enumerate(lines):
        start, flash, end = (f"00:00:0{x}" for x in (f"{second}.000", f"{second}.990", second + 1))
        timed = line.replace(" ", f"<{start}><c> ") + "</c>"
        text += f"\n{start} --> {flash}\n{last}\n{timed}\n\n{flash} --> {end}.000\n{line}\n \n"
        last = line
    return text


ROLLING = rolling(["The board voted", "to dredge the bay in", "2031", SPOKEN[42:]])


@pytest.mark.parametrize(("text", "suffix"), [(VTT, ".vtt"), (SRT, ".srt"), (ROLLING, ".vtt")])
def test_subtitles(text, suffix):
    assert_reads_as(text, SPOKEN, suffix)
    assert len(LEAD.summarize(text).sentences) == 2


def test_a_short_turn_is_no_title():
    cues = f"00:01.000 --> 00:02.000\n<v Ann>Hello all\n\n00:02.000 --> 00:04.000\n<v Bo>{OWN}"
    assert_reads_as(f"WEBVTT\n\n{cues}", f"Hello all. {OWN}", ".vtt")


def test_a_line_that_is_said_again_later_stays():
    cues = "00:01.000 --> 00:02.000\nWe vote.\n\n00:03.000 --> 00:04.000\nWe vote."
    assert shown(f"WEBVTT\n\n{cues}") == "We vote. We vote."


@pytest.mark.parametrize(
    "text", ["https://a.invalid/news?id=1", " www.a.invalid\nhttp://b.invalid"]
)
def test_a_bare_address_is_refused(text):
    with pytest.raises(SummscopeError, match=r"fetches nothing\. Paste"):
        LEAD.summarize(text)
    assert shown(f"{text} is down.").endswith("is down.")


PIECES = [
    *"*_`~[]()<>\\|#!\t\0 ",
    *[
        "**",
        "~~",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        "\n> ",
        "\n- ",
        "\n1. ",
        "\n```\n",
        "\n---\n",
        "&amp;",
    ],
    *[
        "](a)",
        "<s>",
        "</s>",
        "<sup>1</sup>",
        "\n|-|-|\n",
        "\n--\n",
        f"\n{WROTE}\n",
        f"\n{HEADER}\n",
    ],
    *["\n00:01.000 --> 00:02.000\n", "<00:01.000>", "\\N", "Word", "It sank today."],
]


@given(st.sampled_from(["A *b* ", "WEBVTT\n", ""]), st.lists(st.sampled_from(PIECES), max_size=20))
def test_any_markup_gives_edits_in_order(opening, pieces):
    for step in tidy(opening + "".join(pieces)).steps:
        places = [place for change in step.changes for place in change[2:]]
        assert places == sorted(places)
