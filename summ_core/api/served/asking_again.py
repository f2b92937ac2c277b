"""The `verify` setting for a served model, which is asked to rewrite unsupported sentences."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from summ_core.api.served.chat import Listener, Message
from summ_core.api.served.failures import NoReply
from summ_core.check.claims import claims_in
from summ_core.summary.repair import (
    Rejection,
    Repair,
    Verifier,
    count_sentences,
    with_quotations,
    without_gaps,
)

TRIES = 2  # for each doubtful sentence

Ask = Callable[[Sequence[Message]], str]

_AGAIN = """This sentence is not supported by the text: {sentence}
{reason}{evidence}
Write one sentence to take its place, which says only what the text says. \
Reply with that sentence alone."""


def verified(
    asked: Message, draft: str, verifier: Verifier, ask: Ask, hear: Listener
) -> tuple[str, tuple[Repair, ...], tuple[str, ...]]:
    """Ask the chat model to rewrite each sentence of `draft` that `verifier` rejects.

    `asked` is the message that `draft` answered. `ask` sends a conversation and returns the reply,
    and `hear` is given the whole summary after each repair.

    If no rewrite passes, the source is quoted instead. Supported sentences stay as they are. Return
    the summary, its repairs and any notes for the user.
    """
    summary, repairs, notes = draft, list[Repair](), list[str]()
    for first in list(verifier(draft)):
        start, end = (place + len(summary) - len(draft) for place in first.span)
        before, after = summary[:start], summary[end:]
        talk, rejected, written = [asked, _said(draft)], [first], None
        try:
            while not notes and not written and len(talk) <= 2 * TRIES:
                talk.append(_finding(rejected[-1]))
                talk.append(_said(reply := ask(talk)))
                if not (sentence := _new_sentence(reply, before + after)):
                    break
                if rejection := _rejection(verifier, before, sentence):
                    rejected.append(rejection)
                else:
                    written = sentence
        except NoReply as error:  # the draft is paid for, and quotations can finish it
            notes.append(f"The model could not be asked again, so the evidence is quoted. {error}")
        if written:
            summary = before + written + after
            repairs.append(Repair(tuple(rejected), "rewritten", written, count_sentences(before)))
        else:
            summary, (repair,) = with_quotations(summary, [replace(first, span=(start, end))])
            repairs.append(replace(repair, rejected=tuple(rejected)))
        hear(summary)
    return *without_gaps(summary.strip(), repairs, verifier), tuple(notes)


def _said(text: str) -> Message:
    return {"role": "assistant", "content": text}


def _finding(rejection: Rejection) -> Message:
    evidence = f"\nThe text says: {' '.join(rejection.evidence)}" if rejection.evidence else ""
    words = _AGAIN.format(sentence=rejection.sentence, reason=rejection.reason, evidence=evidence)
    return {"role": "user", "content": words}


def _new_sentence(reply: str, others: str) -> str:
    """Return the first sentence of the model's `reply` that is not in `others`, or "".

    A model may introduce its new sentence, put it in quotes, or give the whole summary again.
    """
    sentences = (reply[slice(*claim.span)] for claim in claims_in(reply))
    for sentence in sentences:
        if sentence[0] in '"“' and sentence[-1] in '"”' and not {*sentence[1:-1]} & {*'"“”'}:
            sentence = sentence[1:-1]
        if not sentence.rstrip("*").endswith(":") and sentence not in others:
            return sentence
    return ""


def _rejection(verifier: Verifier, before: str, sentence: str) -> Rejection | None:
    """Return the verifier's rejection of `sentence`, or None if the sentence passes.

    It is checked together with the summary `before` it, to which it may refer.
    """
    return next((x for x in verifier(before + sentence) if x.span[1] > len(before)), None)
