"""The search settings as flags, for every command that searches."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Option

_FLAGS: dict[str, tuple[type, str]] = {
    "beam_size": (int, "Hypotheses kept at each step, or samples drawn; 1 is greedy."),
    "n_best": (int, "How many candidates to keep; at most the beam size."),
    "min_length": (int, "Fewest tokens in the summary."),
    "max_length": (int, "Most tokens in the summary."),
    "length_penalty": (float, "Divide scores by length to this power."),
    "block_ngrams": (int, "Repeat no run of N tokens; 0 allows all."),
    "unknown": (str, "Unknown words: replace, avoid or keep."),
    "sibling_penalty": (float, "What a word loses for each better word after the same parent."),
    "groups": (int, "Diverse beam search with this many groups."),
    "group_penalty": (float, "What a word loses for each earlier group that chose it."),
    "top_k": (int, "Sample each word from the K likeliest."),
    "top_p": (float, "Sample each word from the fewest that hold this share."),
    "seed": (int, "For sampling."),
    "mmi_weight": (float, "Rerank with this weight on log P(text | summary)."),
    "mmi_length_weight": (float, "What each token earns in that reranking."),
    "reverse_model": (str, "The folder of your own model of P(text | summary)."),
}


def with_search_options(command: Callable[..., None]) -> Callable[..., None]:
    """Turns the command's `settings` argument into flags. It gets those that were given."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: value for name in _FLAGS if (value := arguments.pop(name)) is not None}
        command(settings=given, **arguments)

    own = [
        each for each in inspect.signature(command).parameters.values() if each.name != "settings"
    ]
    flags = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[kind | None, Option(help=about)],
        )
        for name, (kind, about) in _FLAGS.items()
    ]
    run.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in (*own, *flags)}
    return run
