import pytest
import torch

from summ_core import SummscopeError
from summ_core.training.mert import climb
from tests.tiny import tiny_model, tiny_objective, tiny_pairs


def test_each_weight_climbs_to_the_nearest_point_of_its_grid():
    weights, top = torch.zeros(3), torch.tensor([2.2, -0.9, 0.3])

    def merit():
        return -(weights - top).square().sum().item()

    assert climb(weights, merit, 1) == pytest.approx(-(0.04 + 0.01 + 0.09))
    assert weights.tolist() == [2, -1, 0]
    climb(weights, merit, 0.5)
    assert weights.tolist() == [2, -1, 0.5]


def test_mert_raises_rouge_and_moves_no_parameter():
    model = tiny_model(architecture="abs")
    objective = tiny_objective(model, strategy={"name": "mert", "stride": 4}, architecture="abs")
    (stage,) = objective.recipe.stages
    untuned = objective(tiny_pairs(), stage, step=40).reward  # by then, a stride changes nothing
    losses = objective(tiny_pairs(), stage)
    losses.total.backward()
    assert losses.reward > untuned
    assert all(parameter.grad is None for parameter in model.parameters())


def test_mert_refuses_a_model_with_nothing_to_tune():
    objective = tiny_objective(tiny_model(), strategy={"name": "mert"})
    with pytest.raises(SummscopeError, match="such as abs"):
        objective(tiny_pairs(), objective.recipe.stages[0])
