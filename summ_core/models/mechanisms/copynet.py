"""CopyNet (Eq. 10 and 11): a pointer-generator whose p_gen is the words' share of one softmax."""

from collections.abc import Callable
from dataclasses import replace

from torch import Tensor

from summ_core.models.heads import P_GEN, HeadInput
from summ_core.models.registry import add_mechanism
from summ_core.models.rnn.heads import Pointer

mechanism = add_mechanism(
    "copynet",
    title="CopyNet",
    group="Copying",
    paper="Gu et al. 2016; survey §2.3.3",
    problem="A switch is one more thing to learn. CopyNet has none: the vocabulary's words and the"
    " text's compete in one softmax.",
    equation=r"P(w) \propto \exp \psi_t(w) + \sum_{j: x_j = w} \exp e_{t,j}",
    baseline="s2s-att-pointer",
    switch={"head": "copynet"},
    rank=4,
)


@mechanism.part
class CopyNet(Pointer):
    signals = (replace(P_GEN, chart="Soft switch", featured=True),)

    def _switch(self, given: HeadInput, logits: Callable[[], Tensor]) -> Tensor:
        return logits().logsumexp(-1) - given.scores.logsumexp(-1)
