"""The training loop."""

import time
from collections.abc import Callable
from math import ceil
from pathlib import Path

import torch
from torch import Tensor, nn

from summ_core.errors import SummscopeError
from summ_core.evaluation.corpus import evaluate
from summ_core.models.rnn.builder import build_model
from summ_core.summarizers.engine import Engine
from summ_core.summarizers.neural import NeuralSummarizer
from summ_core.summarizers.word_codec import WordCodec
from summ_core.training.batches import BatchOrder, make_batch
from summ_core.training.objectives import compute_losses
from summ_core.training.pairs import Pair, TrainingData
from summ_core.training.recipe import Stage
from summ_core.training.schedules import learning_rate
from summ_core.training.state import CurvePoint, Progress, SavedState, save_state


class Trainer:
    def __init__(self, progress: Progress, data: TrainingData, device: torch.device) -> None:
        self.progress = progress
        self.recipe = progress.recipe
        self.settings = progress.recipe.training
        self.data = data
        self.device = device
        self.order = BatchOrder(data.train, self.recipe)
        self.total_steps = sum(map(self._steps_of, self.recipe.stages))

        torch.manual_seed(self.settings.seed)
        self.model = build_model(self.recipe.model, progress.vocabulary)
        if self.settings.initialisation == "xavier":
            for matrix in (p for p in self.model.parameters() if p.dim() == 2):
                nn.init.xavier_normal_(matrix)
        self.model.to(device)
        self.optimizer = torch.optim.AdamW(
            self.model.parameters(), weight_decay=self.settings.weight_decay, fused=True
        )
        self.kept: dict[str, Tensor] = {}

    def run(self, state_file: Path, report: Callable[[Progress, float], None]) -> None:
        """Train to the end. `report` hears each step's loss."""
        progress = self.progress
        while progress.step < self.total_steps:
            started = time.monotonic()
            loss = self._step()
            is_last = progress.step == self.total_steps
            validates = is_last or progress.step % self.settings.validate_every == 0
            if validates:
                self._validate()
            progress.seconds += time.monotonic() - started
            if validates or progress.step % self.settings.save_every == 0:
                save_state(state_file, self._snapshot())
            report(progress, loss)

    def _step(self) -> float:
        progress = self.progress
        stage = self._stage()
        pairs = self.order.pairs_at(progress.step)
        batch = make_batch(
            pairs, self.recipe, progress.vocabulary, self.device, stage.source_tokens
        )
        scores = [point.rouge2 for point in progress.curve]
        rate = learning_rate(self.settings, progress.step, self.total_steps, scores)
        self.optimizer.param_groups[0]["lr"] = rate

        losses = compute_losses(self.model.train(), batch, stage)
        self.optimizer.zero_grad()
        losses.total.backward()
        norm = nn.utils.clip_grad_norm_(self.model.parameters(), self.settings.clip_norm)
        if not (norm + losses.total).isfinite():
            raise SummscopeError(
                f"Training diverged at step {progress.step + 1}; try a lower learning_rate."
            )
        self.optimizer.step()

        loss = losses.cross_entropy.item()
        progress.step += 1
        progress.pairs_seen += len(pairs)
        progress.loss_sum += loss
        return loss

    def _stage(self) -> Stage:
        remaining = self.progress.step
        for stage in self.recipe.stages:
            remaining -= self._steps_of(stage)
            if remaining < 0:
                break
        return stage

    def _steps_of(self, stage: Stage) -> int:
        return stage.steps or ceil((stage.epochs or 0) * self.order.steps_per_epoch)

    @torch.no_grad()
    def _validate(self) -> None:
        progress, recipe = self.progress, self.recipe
        self.model.eval()
        engine = Engine(self.model, WordCodec(progress.vocabulary, recipe.reading), self.device)
        summarizer = NeuralSummarizer("", engine, recipe.search)
        scores = evaluate(summarizer, self.data.validation).rouge
        steps = progress.step - (progress.curve[-1].step if progress.curve else 0)
        point = CurvePoint(
            step=progress.step,
            pairs_seen=progress.pairs_seen,
            minutes=progress.seconds / 60,
            learning_rate=self.optimizer.param_groups[0]["lr"],
            train_loss=progress.loss_sum / steps,
            validation_loss=self._validation_loss(),
            rouge1=scores.rouge1.f1,
            rouge2=scores.rouge2.f1,
            rougeL=scores.rougeL.f1,
        )
        progress.curve.append(point)
        progress.loss_sum = 0
        if max(progress.curve, key=self._merit) is point:
            self.kept = {name: value.clone() for name, value in self.model.state_dict().items()}
            progress.kept_step = point.step

    def _merit(self, point: CurvePoint) -> float:
        merits = {"last": point.step, "loss": -point.validation_loss, "rouge": point.rouge2}
        return merits[self.settings.keep]

    def _validation_loss(self) -> float:
        pairs = [Pair(example.text, example.references[0]) for example in self.data.validation]
        total, tokens, size = 0.0, 0, self.settings.batch_size
        for start in range(0, len(pairs), size):
            chunk = pairs[start : start + size]
            batch = make_batch(chunk, self.recipe, self.progress.vocabulary, self.device)
            losses = compute_losses(self.model, batch)
            total += losses.cross_entropy.item() * losses.tokens
            tokens += losses.tokens
        return total / tokens

    def _snapshot(self) -> SavedState:
        random = {"cpu": torch.get_rng_state()}
        if self.device.type != "cpu":
            random[self.device.type] = torch.get_device_module(self.device).get_rng_state(
                self.device
            )
        moments = {
            f"optimizer.{i}": each for i, each in self.optimizer.state_dict()["state"].items()
        }
        tensors = {"model": self.model.state_dict(), "kept": self.kept, "random": random}
        return SavedState(self.progress, tensors | moments)

    def restore(self, tensors: dict[str, dict[str, Tensor]]) -> None:
        self.model.load_state_dict(tensors["model"])
        self.kept = tensors["kept"]
        moments = {
            int(group.removeprefix("optimizer.")): each
            for group, each in tensors.items()
            if group.startswith("optimizer.")
        }
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
        torch.set_rng_state(tensors["random"]["cpu"])
        if self.device.type != "cpu" and self.device.type in tensors["random"]:
            module = torch.get_device_module(self.device)
            module.set_rng_state(tensors["random"][self.device.type], self.device)
