"""Any classifier of pairs on the Hub as a judge. It gives a verdict, but points at no words."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from summ_core.check.verdict import Verdict
from summ_core.check.verdict.windows import Windows
from summ_core.errors import SummscopeError
from summ_core.metrics.pretrained import Pretrained

_BATCH = 32
_WINDOW_SHARE = 0.6  # of what the model reads; the rest is for the claim
_WINDOWS_TRIED = 2
_SUPPORTED = ("entail", "support", "consistent", "faithful", "factual", "grounded", "correct")
_UNNAMED = re.compile(r"(?:label_?)?\d+", re.IGNORECASE)
_PREMISE = "The ferry left the harbour at noon with forty passengers."
_TRUE, _FALSE = "The ferry left the harbour at noon.", "The ferry never left the harbour."
_LEAST_GAP = 0.1  # between those two, for a label to be taken as "supported"
_TREEBANK = {"``": '"', "''": '"', "`": "'", "-lrb-": "(", "-rrb-": ")"}
_ESCAPE = re.compile("|".join(_TREEBANK), re.IGNORECASE)
_LOOSE_SPACE = re.compile(r" (?=[,.;:!?%)]|n't\b|'(?:s|re|ve|m|ll|d)\b)|(?<=[($£]) ")


class OtherJudge:
    def __init__(self, name: str) -> None:
        self.model = Pretrained(name, "AutoModelForSequenceClassification", "a checker")
        config = self.model.network.config
        if config.problem_type == "regression":
            raise SummscopeError(f"{name} is no checker: it gives no probability.")
        is_multi_label = config.problem_type == "multi_label_classification"
        self._labels_compete = config.num_labels > 1 and not is_multi_label
        self.label = self._supported_label(name, config.id2label)
        self._windows = lru_cache(1)(self._windows_afresh)

    def verdicts(self, statements: Sequence[str], claims: Sequence[str]) -> Iterator[Verdict]:
        """Yield each claim's verdict: its best entailment by the two most relevant windows."""
        text = self._windows(tuple(statements))
        for claim in claims:
            chosen = (text.windows[window] for window in text.chosen(claim, _WINDOWS_TRIED))
            premises = (" ".join(statements[number] for number in window) for window in chosen)
            said = text.with_capitals(claim)
            yield Verdict(max(self.probabilities([(premise, said) for premise in premises])))

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Return the probability that each premise entails its hypothesis.

        The strings may be tokenized text, which is turned back into prose first.
        """
        batches = (pairs[i : i + _BATCH] for i in range(0, len(pairs), _BATCH))
        return [p for batch in batches for p in self._chances(batch)[:, self.label].tolist()]

    def _chances(self, pairs: Sequence[tuple[str, str]]) -> Any:
        rows = [list(map(_as_prose, pair)) for pair in pairs]
        logits = self.model.network(**self.model.inputs(rows)).logits  # [rows, labels]
        return logits.softmax(-1) if self._labels_compete else logits.sigmoid()

    def _supported_label(self, name: str, labels: dict[int, str]) -> int:
        """Return the index of the model's label that means "supported", or raise if none does.

        Models order their labels differently. Unnamed labels are told apart by a true and a false
        example.
        """
        for index, label in labels.items():
            if str(label).lower().startswith(_SUPPORTED):
                return int(index)
        if not all(_UNNAMED.fullmatch(str(label)) for label in labels.values()):
            listed = ", ".join(map(str, list(labels.values())[:5]))
            raise SummscopeError(f"{name} is no checker: its labels are {listed}.")
        true, false = self._chances([(_PREMISE, _TRUE), (_PREMISE, _FALSE)])
        gap, index = (true - false).max(0)
        if gap < _LEAST_GAP:
            raise SummscopeError(
                f"{name} is no checker: its labels have no names, and none of them tells "
                "a plainly true sentence from a false one."
            )
        return int(index)

    def _windows_afresh(self, statements: tuple[str, ...]) -> Windows:
        def encode(text: str) -> list[int]:
            return self.model.inputs([[text]], add_special_tokens=False)["input_ids"][0].tolist()

        return Windows(statements, encode, max(1, int(_WINDOW_SHARE * self.model.length)))


def _as_prose(text: str) -> str:
    text = " ".join(text.split())
    return _LOOSE_SPACE.sub("", _ESCAPE.sub(lambda match: _TREEBANK[match[0].lower()], text))
