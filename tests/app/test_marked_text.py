from app.components.marked_text import article_pieces
from summ_core import Summary


def test_text_before_and_after_what_was_read_is_marked_unread():
    summary = Summary("headline", characters_skipped=5, characters_read=16)
    pieces = article_pieces("Why? Ferry sank. More.", summary, None)
    assert [(piece["text"], piece["kind"]) for piece in pieces] == [
        ("Why? ", "unread"),
        ("Ferry sank.", "plain"),
        (" More.", "unread"),
    ]
