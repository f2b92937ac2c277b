"""Asking a natural language inference model whether the evidence implies a sentence."""

import re
from collections.abc import Sequence
from functools import lru_cache

from summ_core.check.alignment import Aligned
from summ_core.errors import SummscopeError
from summ_core.metrics.pretrained import Pretrained
from summ_core.text.casing import capitalise

_PREMISE_WORDS = 110
_BATCH = 32
_TREEBANK = {"``": '"', "''": '"', "`": "'", "-lrb-": "(", "-rrb-": ")"}
_ESCAPE = re.compile("|".join(_TREEBANK), re.IGNORECASE)
_LOOSE_SPACE = re.compile(r" (?=[,.;:!?%)]|n't\b|'(?:s|re|ve|m|ll|d)\b)|(?<=[($£]) ")


class Entailment:
    def __init__(self, name: str) -> None:
        self.model = Pretrained(name, "AutoModelForSequenceClassification", "an entailment model")
        config = self.model.network.config
        self.label = _entailment_label(name, config.id2label)
        if config.problem_type == "regression":
            raise SummscopeError(f"{name} is no entailment model: it gives no probability.")
        is_multi_label = config.problem_type == "multi_label_classification"
        self._labels_compete = config.num_labels > 1 and not is_multi_label

    def probability(self, premise: str, hypothesis: str) -> float:
        return self._entailed([(premise, hypothesis)])[0]

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Of many premises and hypotheses, which may be tokenized."""
        rows = [list(map(_as_prose, pair)) for pair in pairs]
        batches = (rows[i : i + _BATCH] for i in range(0, len(rows), _BATCH))
        return [p for batch in batches for p in self._entailed(batch)]

    def _entailed(self, rows: Sequence[Sequence[str]]) -> list[float]:
        logits = self.model.network(**self.model.inputs(rows)).logits  # [rows, labels]
        probabilities = logits.softmax(-1) if self._labels_compete else logits.sigmoid()
        return probabilities[:, self.label].tolist()


@lru_cache(maxsize=1)
def load_entailment(name: str) -> Entailment:
    return Entailment(name)


def _entailment_label(name: str, labels: dict[int, str]) -> int:
    """Models order their labels differently."""
    for index, label in labels.items():
        if str(label).lower().startswith(("entail", "support")):
            return int(index)
    listed = ", ".join(map(str, list(labels.values())[:5]))
    raise SummscopeError(f"{name} is no entailment model: its labels are {listed}.")


def premise_of(aligned: Aligned) -> str:
    """The evidence, and as room allows the sentences that say whom and what it is about."""
    source = aligned.source
    before = [sentence - 1 for sentence in aligned.evidence[:1] if sentence]
    chosen: list[int] = []
    for sentence in dict.fromkeys([*aligned.evidence, *before, 0, *aligned.candidates]):
        words = sum(len(source.sentences[x]) for x in (*chosen, sentence))
        if sentence in aligned.evidence or words <= _PREMISE_WORDS or not chosen:
            chosen.append(sentence)
    return _as_prose(" ".join(source.text[slice(*source.spans[x])] for x in sorted(chosen)))


def hypothesis_of(aligned: Aligned) -> str:
    """The sentence, with the text's capitals if it has none: the models were trained on prose."""
    source, summary = aligned.source, aligned.summary
    done, end = aligned.span
    pieces = []
    for term in (summary.terms[i] for i in aligned.positions):
        if term.key in source.names and summary.text[term.start].islower():
            name = source.text[slice(*source.span(source.places[term.key][0]))]
            name = name if name.lower() == term.word else term.word.capitalize()
            pieces += [summary.text[done : term.start], name]
            done = term.end
    first, *rest = _as_prose("".join(pieces) + summary.text[done:end]).split()
    return " ".join([capitalise(first), *rest])


def _as_prose(text: str) -> str:
    text = " ".join(text.split())
    return _LOOSE_SPACE.sub("", _ESCAPE.sub(lambda match: _TREEBANK[match[0].lower()], text))
