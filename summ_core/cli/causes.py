"""`summscope explain --causes`"""

from summ_core.api.summarizer import Summarizer
from summ_core.cli import options
from summ_core.explain.trace import Attribution, Trace

_MOST_CAUSES = 3
_LEAST_CAUSE = 0.15  # of the strongest one's weight


def find_causes(model: Summarizer, trace: Trace, ablations: int) -> Attribution:
    calls = model.count_calls(trace, ablations=ablations)
    if not model.server:  # one behind a server says so itself
        options.tell(f"Finding the causes takes {calls} runs of {model.name}.")
    with options.progress_bar() as bar:
        task = bar.add_task("Leaving sentences out", total=calls)

        def report(share: float) -> None:
            bar.update(task, completed=share * calls)

        return model.attribute(trace, "contextcite", ablations=ablations, progress=report)


def describe_causes(trace: Trace, found: Attribution) -> str:
    """Format each summary sentence above the source sentences that influenced it most."""
    blocks, sources = [], trace.sentences_read()
    for sentence, causes in zip(trace.sentences_written(), found.causes or [], strict=True):
        least = _LEAST_CAUSE * max(causes.weights)
        rows = [
            f"  {causes.weights[n]:7.2f}  [{n + 1}] {' '.join(sources[n].split())}"
            for n in causes.ranking[:_MOST_CAUSES]
            if causes.weights[n] >= least
        ]
        lines = [" ".join(sentence.split()), *(rows or ["  No sentence stands out as its cause."])]
        if causes.fit is not None:
            lines.append(f"  Held-out correlation {causes.fit:.2f}")
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
