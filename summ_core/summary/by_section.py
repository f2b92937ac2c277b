"""The summaries of a long text's sections are joined into one summary."""

from collections.abc import Sequence
from dataclasses import replace

from summ_core.summary.intake import FOREIGN_NOTE, FRONT_MATTER_NOTE, LEFT_OUT_NOTES
from summ_core.summary.repair import Repair, notes_on_repairs
from summ_core.summary.result import Candidate, Summary, Word


def joined(summaries: Sequence[Summary], spans: Sequence[tuple[int, int]]) -> Summary:
    """Join the sections' summaries into one; an empty summary adds no words.

    `spans` are the sections' character offsets in the whole text.
    """
    if len(summaries) == 1:
        return summaries[0]
    words: list[Word] = []
    repairs: list[Repair] = []
    for section, (summary, (start, _)) in enumerate(zip(summaries, spans, strict=True)):
        first = words[-1].sentence + 1 if words else 0
        repairs += (replace(x, place=first + x.place) for x in summary.repairs)
        for word in summary.words:
            span = word.span and (start + word.span[0], start + word.span[1])
            words.append(replace(word, sentence=first + word.sentence, span=span, section=section))
    read, total = (
        sum(getattr(x, name) for x in summaries) for name in ("tokens_read", "tokens_total")
    )
    notes = [f"The text was summarized in {len(spans)} sections, each on its own."]
    if read < 0.9 * total:
        notes.append("The model read only the start of each.")
    if 2 * sum(FOREIGN_NOTE in x.notes for x in summaries) > len(spans):
        notes.append(FOREIGN_NOTE)
    told = {note for summary in summaries[1:] for note in summary.notes}
    if FRONT_MATTER_NOTE in told:  # what stands above a later section is its heading
        told = told - {FRONT_MATTER_NOTE} | {LEFT_OUT_NOTES["heading"]}
    notes += [
        note for note in LEFT_OUT_NOTES.values() if note in told or note in summaries[0].notes
    ]
    notes += notes_on_repairs(repairs)
    candidates = (Candidate(tuple(words), repairs=tuple(repairs)),)
    return Summary(summaries[0].model, candidates, read, total, spans[-1][1], tuple(notes))
