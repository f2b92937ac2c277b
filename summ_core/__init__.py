"""Summscope's core. The names below are its public interface; the submodules are internal.

>>> import summ_core
>>> summ_core.load("lead-3").summarize("One. Two. Three. Four.").text
'One. Two. Three.'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from summ_core.api.batch import summarize_table
from summ_core.api.catalogue import ModelInfo, list_models, load, model_info
from summ_core.api.plugins import add_summarizer, load_plugin
from summ_core.api.summarizer import Summarizer

# Not lazy: loading the package `check` binds that name too, and the function must come after it.
from summ_core.check.checker import check, check_in_steps, omissions
from summ_core.check.judges import checker_is_ready
from summ_core.check.result import Check, Omissions
from summ_core.check.timing import check_seconds
from summ_core.checkpoint.finding import DEFAULT_MODEL
from summ_core.checkpoint.hub import download
from summ_core.course.cards import MethodCard, method_cards
from summ_core.course.examples import method_examples
from summ_core.course.lacking_systems import LACKING_SYSTEMS
from summ_core.course.lessons import Lesson, list_lessons
from summ_core.course.outline import method_outline
from summ_core.course.recorded import recorded_check
from summ_core.course.symbols import SYMBOLS
from summ_core.errors import SummscopeError
from summ_core.evaluation.comparison import Comparison
from summ_core.explain.trace import Trace
from summ_core.io.documents.file_types import read_file, read_file_with_notes
from summ_core.io.tables.figures import Figures
from summ_core.io.tables.table import Table
from summ_core.io.tables.table_formats import read_table
from summ_core.io.tables.writing import write_table
from summ_core.metrics.interface import add_metric
from summ_core.metrics.rouge import rouge
from summ_core.models.methods import list_methods, short_title
from summ_core.models.registry import add_mechanism
from summ_core.models.signals import Signal
from summ_core.models.variants import variant_id
from summ_core.render.page import viewer_assets
from summ_core.search.settings import SEARCH_SETTINGS
from summ_core.studies.analysis import Results, load_results
from summ_core.studies.conclusions import list_conclusions
from summ_core.summary.intake import split_sections
from summ_core.summary.result import Summary

if TYPE_CHECKING:
    from summ_core.explain.attention_heads import Heads
    from summ_core.explain.profile import Profile
    from summ_core.models.anatomy import part_info
    from summ_core.models.rnn.parts import AttentionRule, Context, Refiner

__version__ = "0.2.0"
__all__ = [
    "DEFAULT_MODEL",
    "LACKING_SYSTEMS",
    "SEARCH_SETTINGS",
    "SYMBOLS",
    "AttentionRule",
    "Check",
    "Comparison",
    "Context",
    "Figures",
    "Heads",
    "Lesson",
    "MethodCard",
    "ModelInfo",
    "Omissions",
    "Profile",
    "Refiner",
    "Results",
    "Signal",
    "Summarizer",
    "Summary",
    "SummscopeError",
    "Table",
    "Trace",
    "add_mechanism",
    "add_metric",
    "add_summarizer",
    "check",
    "check_in_steps",
    "check_seconds",
    "checker_is_ready",
    "download",
    "list_conclusions",
    "list_lessons",
    "list_methods",
    "list_models",
    "load",
    "load_plugin",
    "load_results",
    "method_cards",
    "method_examples",
    "method_outline",
    "model_info",
    "omissions",
    "part_info",
    "read_file",
    "read_file_with_notes",
    "read_table",
    "recorded_check",
    "rouge",
    "short_title",
    "split_sections",
    "summarize_table",
    "variant_id",
    "viewer_assets",
    "write_table",
]


# These need torch or numpy, which are slow to load.
_LATE = dict.fromkeys(("AttentionRule", "Context", "Refiner"), "models.rnn.parts")
_LATE |= {
    "Heads": "explain.attention_heads",
    "Profile": "explain.profile",
    "part_info": "models.anatomy",
}


def __getattr__(name: str) -> Any:
    if name in _LATE:
        return getattr(import_module(f"summ_core.{_LATE[name]}"), name)
    raise AttributeError(f"module 'summ_core' has no attribute {name!r}")
