from math import sqrt

import pytest
import torch

from summ_core.training.optimizers import optimizer_for
from summ_core.training.recipe import TrainingSettings
from tests.training.test_training import train, weights

# How far two gradients of 2 move a weight at a rate of 1, from each paper's update rule.
FIRST_OF_ADADELTA = 2 * sqrt(1e-6 / (0.05 * 4))
MOVES = {
    "adam": 1 + 1,
    "sgd": 2 + 2,
    "adagrad": 2 / sqrt(4.1) + 2 / sqrt(8.1),
    "adadelta": FIRST_OF_ADADELTA + 2 * sqrt((0.05 * FIRST_OF_ADADELTA**2 + 1e-6) / 0.39),
    "rmsprop": (1 + 0.9) * 2 / sqrt(0.4) + 2 / sqrt(0.76),
}


@pytest.mark.parametrize("name", MOVES)
def test_two_steps_of_each_optimizer(name):
    weight = torch.zeros(1, requires_grad=True)
    optimizer = optimizer_for([weight], TrainingSettings(optimizer=name, learning_rate=1))
    for _ in range(2):
        weight.grad = torch.tensor([2.0])
        optimizer.step()
    assert -weight.item() == pytest.approx(MOVES[name], rel=1e-4)


@pytest.mark.parametrize(
    "name", ["rmsprop", *(pytest.param(x, marks=pytest.mark.slow) for x in list(MOVES)[:-1])]
)
def test_a_run_resumes_with_its_optimizer_and_its_critic(name, recipe_with, tmp_path):
    recipe = recipe_with(
        {
            "learning_rate = 0.03": f'learning_rate = 0.003\noptimizer = "{name}"',
            "steps = 30": "steps = 1",
            "epochs = 2": 'steps = 5\nstrategy = { name = "learned-critic" }',
        }
    )
    train(recipe, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        train(recipe, tmp_path / "pieces", 4)
    train(recipe, tmp_path / "pieces")
    assert weights(tmp_path / "pieces") == weights(tmp_path / "whole")
