"""`summscope evaluate`"""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from summ_core.catalogue import DEFAULT_MODEL, find_checkpoint, load
from summ_core.checkpoint import records
from summ_core.cli import options
from summ_core.data.corpus import read_corpus
from summ_core.errors import SummscopeError
from summ_core.evaluation import corpus


def evaluate(
    data: Annotated[Path, Option(help="A JSON Lines file of texts and references.")],
    model: options.Model = DEFAULT_MODEL,
    as_json: options.Json = False,
    limit: Annotated[int | None, Option(min=1, help="Score only the first N examples.")] = None,
    record: Annotated[
        str | None, Option(metavar="LABEL", help="Write the scores to the model's card.")
    ] = None,
    beam_size: options.BeamSize = None,
    min_length: options.MinLength = None,
    max_length: options.MaxLength = None,
    length_penalty: options.LengthPenalty = None,
    block_ngrams: options.BlockNgrams = None,
    unknown: options.Unknown = None,
) -> None:
    """Score a model with ROUGE."""
    settings = {
        "beam_size": beam_size,
        "min_length": min_length,
        "max_length": max_length,
        "length_penalty": length_penalty,
        "block_ngrams": block_ngrams,
        "unknown": unknown,
    }
    if record and any(value is not None for value in settings.values()):
        raise SummscopeError(
            "--record scores a model as it is stored, so it takes no search options."
        )
    folder = find_checkpoint(model) if record else None
    examples = read_corpus(data)[:limit]
    summarizer = load(model)
    with options.progress_bar() as bar:
        advance = partial(bar.advance, bar.add_task("Scoring", total=len(examples)))
        result = corpus.evaluate(summarizer, examples, advance, **settings)

    f1 = {name: round(getattr(result.rouge, name).f1, 2) for name in ("rouge1", "rouge2", "rougeL")}
    if as_json:
        counts = {"examples": result.examples, "without_summary": result.without_summary}
        words = round(result.mean_words, 1)
        options.print_json({"model": summarizer.name, **counts, "mean_words": words, **f1})
    else:
        print(f"{summarizer.name} on {result.examples:,} examples: mean F1 with stemming")
        print(f"ROUGE-1  {f1['rouge1']:.2f}\nROUGE-2  {f1['rouge2']:.2f}")
        print(f"ROUGE-L  {f1['rougeL']:.2f}  (rougeLsum)")
    if result.without_summary:
        options.tell(f"Note: {result.without_summary:,} of the texts had no words and scored 0.")
    if result.rouge.note:
        options.tell(f"Note: {result.rouge.note}")
    if folder and record:
        _add_to_card(folder, records.Score(data=record, examples=result.examples, **f1))


def _add_to_card(folder: Path, score: records.Score) -> None:
    card = records.read_card(folder)
    scores = (*(other for other in card.scores if other.data != score.data), score)
    records.write_record(folder, records.CARD_FILE, card.model_copy(update={"scores": scores}))
