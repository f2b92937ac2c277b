"""How far each explanation can be believed, as `python -m benchmarks.explanations` measured it."""

import json
from pathlib import Path
from typing import Any

from summ_core import Trace

TABLE: dict[str, Any] = json.loads(Path(__file__).with_suffix(".json").read_text("utf-8"))


def default_method(trace: Trace) -> str:
    """Name the saliency method that did best on a model like the trace's, in explanations.json.

    That file holds a benchmark's results. A model with no selective gate gets ContextCite.
    """
    if trace.decisions:
        measured = "article"
    elif trace.gate_saliency:
        measured = "writer"
    elif trace.gate_of_ones:
        measured = "google/flan-t5-small"
    else:
        return "contextcite"
    return TABLE["models"][measured]["default"]
