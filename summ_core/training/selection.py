"""What a sentence selector's training minimises. docs/training.md describes each term."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor
from torch.nn import functional

from summ_core import processes
from summ_core.metrics.rouge import rouge_tokens
from summ_core.models.protocol import IMPOSSIBLE, STOP
from summ_core.models.selector.config import Worth
from summ_core.models.selector.model import ALONE, DEBRIS, KEY, MAIN, Memory, Selector, words_of
from summ_core.models.selector.pieces import piece_source
from summ_core.text.english import is_content_word
from summ_core.text.vocabulary import Vocabulary
from summ_core.training.matching import sentences_of
from summ_core.training.objectives import PLAIN, Losses, Objective
from summ_core.training.pairs import Pair
from summ_core.training.recipe import Recipe, Stage
from summ_core.training.sentence_labels import SentenceLabels

_STEPS = 4
_SUMMARIES = 3  # sampled for each text
_TEMPERATURE = 1.5  # ROUGE points
_GAIN_UNIT = 5  # ROUGE points
_GATE_WEIGHT = 4
_LEVEL_WEIGHT = 0.3  # of the error that all of a step's sentences share, which only moves the stop
_LENGTH_WEIGHT = 0.2
_LABEL_WEIGHT = 0.7


class SelectorObjective(Objective):
    """This objective trains a sentence selector.

    The `cross_entropy` that it reports is that of the selective gate, for each source word.
    """

    def __init__(self, model: Selector, recipe: Recipe, vocabulary: Vocabulary) -> None:
        super().__init__(recipe, vocabulary)
        self.model = model

    def forward(self, pairs: Sequence[Pair], stage: Stage = PLAIN, step: int = 0) -> Losses:
        local = processes.own_share(list(pairs))
        # A process with no pair must still join the backward pass, so it runs one for nothing.
        weight = processes.count() / len(pairs) if local else 0
        totals, gates = zip(*map(self._losses, local or pairs[:1]), strict=True)
        return Losses(weight * torch.stack(totals).sum(), weight * torch.stack(gates).sum())

    def _losses(self, pair: Pair) -> tuple[Tensor, Tensor]:
        device = self.model.repetition.device
        memory = self.model.encode(piece_source([pair], self.codec.vocabulary).to(device))
        openness = memory.openness[0].float().clamp(1e-5, 1 - 1e-5)
        wanted = openness.new_tensor(gate_targets(pair))
        gate = -(wanted * openness.log() + (1 - wanted) * (-openness).log1p()).mean()
        length = (memory.reference_length[0] / len(pair.summary)).log().square()
        scores = ExtractScores(pair, device)
        total = _GATE_WEIGHT * gate + _LENGTH_WEIGHT * length + self._gain_loss(memory, scores)
        if pair.labels:
            total = total + _LABEL_WEIGHT * self._label_loss(memory, pair.labels)
        elif pair.summary_line_of[-1] == 0:  # a summary of one line is the main point
            nothing = torch.zeros_like(memory.available)
            best = int(scores.gains(nothing)[0].argmax())
            total = total + _LABEL_WEIGHT * _main_loss(memory.ratings[0, :, MAIN], [best])
        return total, gate

    def _gain_loss(self, memory: Memory, scores: "ExtractScores") -> Tensor:
        """Return the squared error of the ROUGE gain that the model predicts for each sentence.

        A sentence's gain is what it would add to the sentences picked so far, and `scores` gives
        the true one. Gains are measured at each step of a few summaries that are sampled from the
        model.
        """
        model, losses = self.model, []
        parents = memory.lengths.new_zeros(1, _SUMMARIES)
        state, actions = model.start(memory).select(parents), parents + STOP
        for _ in range(min(_STEPS, memory.lengths.shape[1])):
            state = model.after(memory, state, actions)
            terms, picked = model.terms(memory, state, Worth()), state.picked[0]
            guess = (terms["content"] + terms["coverage"])[0]
            chances = (guess.detach() / _TEMPERATURE).masked_fill(picked, IMPOSSIBLE).softmax(1)
            # Half of the weight goes to the sentences that are likely to be picked.
            weights = (chances + ~picked / (~picked).sum(1, keepdim=True)) / 2  # [K, N]
            errors = (guess - scores.gains(picked)) / _GAIN_UNIT
            level = (weights * errors).sum(1, keepdim=True)
            spread = (weights * (errors - level).square()).sum(1)
            losses.append((spread + _LEVEL_WEIGHT * level[:, 0].square()).mean())
            actions = 1 + chances.multinomial(1).T
        return torch.stack(losses).mean()

    def _label_loss(self, memory: Memory, labels: SentenceLabels) -> Tensor:
        count = min(len(labels.spans), memory.lengths.shape[1])
        ratings, numbers = memory.ratings[0, :count], range(count)
        needs = {n: labels.needs[n] for n in numbers if n in labels.needs}
        prose = [n for n in numbers if n not in labels.debris]

        def error(rating: int, positives: Sequence[int], among: Sequence[int]) -> Tensor:
            wanted = ratings.new_tensor([n in positives for n in among])
            logits = ratings[list(among), rating]
            return _binary_loss(logits, wanted).sum() / max(1, len(among))

        loss = _main_loss(ratings[:, MAIN], [n for n in labels.main if n < count])
        loss = loss + error(KEY, labels.key, numbers) + 2 * error(DEBRIS, labels.debris, numbers)
        loss = loss + 2 * error(ALONE, [n for n in prose if n not in needs], prose)
        if not needs:
            return loss
        each = torch.eye(memory.lengths.shape[1], device=ratings.device)[None, :count].bool()
        earlier = torch.arange(count, device=ratings.device)[None]
        links = self.model.links(memory, earlier, words_of(each, memory.source))[0][:, list(needs)]
        wanted = links.new_tensor([[n in given for given in needs.values()] for n in numbers])
        return loss + 0.3 * _binary_loss(links, wanted).sum(0).mean()


def _binary_loss(logits: Tensor, wanted: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")


def _main_loss(logits: Tensor, main: list[int]) -> Tensor:
    """Return a ranking loss plus binary cross-entropy, for finding the text's main point.

    `logits` has one for each sentence, and `main` numbers the sentences that state the main point.
    """
    wanted = torch.zeros_like(logits)
    wanted[main] = 1
    ranking = logits.logsumexp(0) - logits[main].logsumexp(0) if main else 0
    return 0.15 * (ranking + _binary_loss(logits, wanted).sum())


def gate_targets(pair: Pair) -> list[float]:
    """Return the gate's target for each source token: 1, 0.5 or 0.

    A token gets 1 if it is in a bigram that the reference has, or else 0.5 if it is a content word
    or a number that the reference has.
    """
    stems, wanted = (
        [" ".join(rouge_tokens(word)) for word in words] for words in (pair.words, pair.summary)
    )
    places, singles = [i for i, stem in enumerate(stems) if stem], set(wanted)
    doubles = set(pairwise(filter(None, wanted)))
    paired = {i for a, b in pairwise(places) if (stems[a], stems[b]) in doubles for i in (a, b)}
    targets = []
    for place, (word, stem) in enumerate(zip(pair.words, stems, strict=True)):
        if place in paired:
            targets.append(1.0)
        elif stem in singles and (is_content_word(word) or word.isdigit()):
            targets.append(0.5)
        else:
            targets.append(0.0)
    return targets


class ExtractScores:
    """This class scores sets of a text's sentences against the reference summary.

    A score is the mean of ROUGE-1 and ROUGE-2 F1.
    """

    def __init__(self, pair: Pair, device: torch.device | None = None) -> None:
        sentences = [rouge_tokens(" ".join(words)) for words in sentences_of(pair)]
        reference = rouge_tokens(" ".join(pair.summary))
        self.tables = []
        for grams in (list, lambda words: list(pairwise(words))):
            wanted, found = Counter(grams(reference)), [Counter(grams(x)) for x in sentences]
            # [N, grams + 1] each sentence's counts of the reference's n-grams, then its length
            counts = [[*(own[gram] for gram in wanted), own.total()] for own in found]
            self.tables.append(
                (
                    torch.tensor(counts, device=device),
                    torch.tensor([*wanted.values()], device=device),
                )
            )

    def of(self, picked: Tensor) -> Tensor:
        """Score each set of sentences that `picked` marks, in ROUGE points. [..., N] -> [...]"""
        scores = []
        for counts, wanted in self.tables:
            totals = picked.float() @ counts.float()
            matches = totals[..., :-1].minimum(wanted).sum(-1)
            scores.append(100 * matches / (totals[..., -1] + wanted.sum()).clamp(min=1))
        return scores[0] + scores[1]

    def gains(self, picked: Tensor) -> Tensor:
        """Return the ROUGE points that each sentence would add to each set. [K, N] -> [K, N]"""
        each = torch.eye(picked.shape[1], dtype=torch.bool, device=picked.device)
        return self.of(picked[:, None] | each) - self.of(picked)[:, None]
