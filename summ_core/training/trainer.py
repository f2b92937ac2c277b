"""The training loop."""

from collections.abc import Callable
from math import isfinite
from pathlib import Path
from statistics import fmean

import torch
from numpy.random import SeedSequence
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from summ_core import processes
from summ_core.api.neural import NeuralSummarizer
from summ_core.checkpoint.store import Checkpoint
from summ_core.engine.building import engine_for
from summ_core.errors import SummscopeError
from summ_core.evaluation.corpus import evaluate
from summ_core.metrics.rouge import ROUGES
from summ_core.models.builder import build_model
from summ_core.models.protocol import Trainable
from summ_core.models.selector.model import Selector
from summ_core.models.two_stage import TwoStage
from summ_core.text.vocabulary import Vocabulary
from summ_core.training.batches import Plan
from summ_core.training.loading import TrainingData
from summ_core.training.machine import seconds_spent
from summ_core.training.mert import MertObjective
from summ_core.training.objectives import Objective, Seq2SeqObjective
from summ_core.training.optimizers import optimizer_for
from summ_core.training.pairs import tokenize_pair
from summ_core.training.recipe import Recipe
from summ_core.training.rewriting import RewriteObjective
from summ_core.training.schedules import learning_rate
from summ_core.training.selection import SelectorObjective
from summ_core.training.state import CurvePoint, Progress, SavedState, save_state
from summ_core.training.strategies import Mert

_RATE_SHARES = (1, 0.15)  # of the learning rate, for new weights and for pretrained ones
_SMALL_MODEL = 5_000_000  # parameters; its search stays on the CPU, as it would stall a GPU often


class Trainer:
    def __init__(self, progress: Progress, data: TrainingData, device: torch.device) -> None:
        self.progress = progress
        self.recipe = progress.recipe
        self.settings = progress.recipe.training
        self.data = data
        self.device = device
        self.plan = Plan(self.recipe, data)
        self.total_steps = self.plan.total_steps

        torch.manual_seed(self.settings.seed)
        self.model = build_model(self.recipe.model, progress.vocabulary)
        if self.settings.initialisation == "xavier":
            for matrix in (p for p in self.model.parameters() if p.dim() == 2):
                nn.init.xavier_normal_(matrix)
        self.model.to(device)
        self.objective = objective_for(self.model, self.recipe, progress.vocabulary).to(device)
        self.shared: nn.Module = self.objective
        if processes.count() > 1:
            self.shared = DistributedDataParallel(self.objective, find_unused_parameters=True)
        pretrained = dict.fromkeys(self.model.pretrained_parameters())
        every = [*self.model.parameters(), *self.objective.estimators.parameters()]
        groups = [[x for x in every if x not in pretrained], list(pretrained)]
        self.optimizer = optimizer_for([{"params": x} for x in groups if x], self.settings)
        self.kept: dict[str, Tensor] = {}

    def run(self, state_file: Path, report: Callable[[Progress, float], None]) -> None:
        """Train to the end, saving to `state_file` and passing each step's loss to `report`."""
        progress, on_cpu = self.progress, self.device.type == "cpu"
        while progress.step < self.total_steps:
            started = seconds_spent(on_cpu)
            loss = self._step()
            is_last = progress.step == self.total_steps
            validates = is_last or progress.step % self.settings.validate_every == 0
            if validates:
                self._validate()
            progress.seconds += seconds_spent(on_cpu) - started
            saves = validates or progress.step % self.settings.save_every == 0
            if saves and processes.rank() == 0:
                save_state(state_file, self._snapshot())
            report(progress, loss)

    def _step(self) -> float:
        progress = self.progress
        pairs, stage, stage_step = self.plan.at(progress.step)
        # Dropout is seeded afresh, so a resumed run needs no stored random state.
        seeds = SeedSequence([self.settings.seed, progress.step, processes.rank()])
        torch.manual_seed(int(seeds.generate_state(1)[0]))
        scores = [point.rouge2 for point in progress.curve]
        rate = learning_rate(self.settings, progress.step, self.total_steps, scores)
        for group, share in zip(self.optimizer.param_groups, _RATE_SHARES, strict=False):
            group["lr"] = rate * share

        self.model.train()
        with torch.autocast(self.device.type, torch.bfloat16, self.settings.mixed_precision):
            losses = self.shared(pairs, stage, stage_step)
        self.optimizer.zero_grad()
        losses.total.backward()
        norm = nn.utils.clip_grad_norm_(self.model.parameters(), self.settings.clip_norm)
        loss = _mean_of_all(losses.cross_entropy)
        if not isfinite(norm.item() + loss):
            raise SummscopeError(
                f"Training diverged at step {progress.step + 1}; try a lower learning_rate."
            )
        self.optimizer.step()

        progress.step += 1
        progress.pairs_seen += len(pairs)
        progress.loss_sum += loss
        if losses.reward is not None:
            progress.reward_sum += _mean_of_all(losses.reward)
            progress.rewarded_steps += 1
        return loss

    @torch.no_grad()
    def _validate(self) -> None:
        progress, recipe = self.progress, self.recipe
        self.model.eval()
        model, device = self.model, self.device
        if device.type != "cpu" and sum(x.numel() for x in model.parameters()) < _SMALL_MODEL:
            model, device = build_model(recipe.model, progress.vocabulary), torch.device("cpu")
            model.eval().load_state_dict(self.model.state_dict())
        engine = engine_for(Checkpoint(recipe.config, progress.vocabulary, model), device)
        summarizer = NeuralSummarizer("", engine, recipe.search)
        scores = evaluate(summarizer, self.data.validation)
        steps = progress.step - (progress.curve[-1].step if progress.curve else 0)
        rewarded = progress.rewarded_steps
        point = CurvePoint(
            step=progress.step,
            pairs_seen=progress.pairs_seen,
            minutes=progress.seconds / 60,
            learning_rate=self.optimizer.param_groups[0]["lr"],
            train_loss=progress.loss_sum / steps,
            validation_loss=self._validation_loss(),
            **{name: scores.mean(name) for name in ROUGES},
            reward=progress.reward_sum / rewarded if rewarded else None,
        )
        progress.curve.append(point)
        progress.loss_sum = progress.reward_sum = progress.rewarded_steps = 0
        if max(progress.curve, key=self._merit) is point:
            self.kept = {name: value.clone() for name, value in self.model.state_dict().items()}
            progress.kept_step = point.step

    def _merit(self, point: CurvePoint) -> float:
        merits = {"last": point.step, "loss": -point.validation_loss, "rouge": point.rouge2}
        return merits[self.settings.keep]

    def _validation_loss(self) -> float:
        recipe, size = self.recipe, self.settings.batch_size
        pairs = [
            tokenize_pair(text, references[0], recipe.task, recipe.reading.max_tokens)
            for text, references in self.data.validation
        ]
        losses, tokens = [], []
        for start in range(0, len(pairs), size):
            chunk = pairs[start : start + size]
            losses.append(_mean_of_all(self.objective(chunk).cross_entropy))
            tokens.append(sum(min(len(p.summary) + 1, recipe.data.summary_tokens) for p in chunk))
        return fmean(losses, tokens)

    def _snapshot(self) -> SavedState:
        moments = {
            f"optimizer.{i}": state for i, state in self.optimizer.state_dict()["state"].items()
        }
        tensors = {"model": self.model.state_dict(), "kept": self.kept}
        tensors["estimators"] = self.objective.estimators.state_dict()
        return SavedState(self.progress, tensors | moments)

    def restore(self, tensors: dict[str, dict[str, Tensor]]) -> None:
        self.model.load_state_dict(tensors["model"])
        self.objective.estimators.load_state_dict(tensors.get("estimators", {}))
        self.kept = tensors["kept"]
        moments = {
            int(group.removeprefix("optimizer.")): state
            for group, state in tensors.items()
            if group.startswith("optimizer.")
        }
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})


def objective_for(model: Trainable, recipe: Recipe, vocabulary: Vocabulary) -> Objective:
    if isinstance(model, Selector):
        return SelectorObjective(model, recipe, vocabulary)
    if isinstance(model, TwoStage):
        return RewriteObjective(model, recipe, vocabulary)
    is_tuning = any(isinstance(stage.strategy, Mert) for stage in recipe.stages)
    return (MertObjective if is_tuning else Seq2SeqObjective)(model, recipe, vocabulary)


def _mean_of_all(loss: Tensor) -> float:
    return fmean(processes.gathered([loss.item()]))
