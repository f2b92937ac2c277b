"""An RNN cell whose weights' gradient is summed once for all steps."""

import torch
from torch import Tensor, nn

from summ_core.models.kernels.shared import SharedMatrix

RnnCell = nn.LSTMCell | nn.GRUCell


def shared_weights(rnn: RnnCell) -> tuple[SharedMatrix, ...]:
    """Wrap a cell's weights so that their gradient is summed once for all steps.

    The tuple is empty unless the weights are being trained on a CPU, since a GPU has a fused cell.
    """
    is_learning = torch.is_grad_enabled() and rnn.weight_ih.requires_grad
    weights = (rnn.weight_ih, rnn.weight_hh) if is_learning and rnn.weight_ih.is_cpu else ()
    return tuple(SharedMatrix(weight[None]) for weight in weights)


def run_cell(
    rnn: RnnCell, inputs: Tensor, state: tuple[Tensor, ...], weights: tuple[SharedMatrix, ...] = ()
) -> tuple[Tensor, ...]:
    """Advance the cell `rnn` one step, and return its new state.

    `inputs` and each part of the `state` are [B, K, any width]. `weights`, if given, are the cell's
    own as `shared_weights` wraps them for faster training.
    """
    inputs, flat = inputs.flatten(0, 1), tuple(part.flatten(0, 1) for part in state)
    if weights:
        from_input = weights[0].match(inputs[None])[0] + rnn.bias_ih
        from_hidden = weights[1].match(flat[0][None])[0] + rnn.bias_hh
        gates = _lstm_gates if isinstance(rnn, nn.LSTMCell) else _gru_gates
        flat = gates(from_input, from_hidden, flat[-1])
    else:
        flat = rnn(inputs, flat) if isinstance(rnn, nn.LSTMCell) else (rnn(inputs, flat[0]),)
    return tuple(part.view(state[0].shape) for part in flat)


def _lstm_gates(from_input: Tensor, from_hidden: Tensor, cell: Tensor) -> tuple[Tensor, ...]:
    write, keep, new, show = (from_input + from_hidden).chunk(4, 1)
    cell = torch.addcmul(keep.sigmoid() * cell, write.sigmoid(), new.tanh())
    return show.sigmoid() * cell.tanh(), cell


def _gru_gates(from_input: Tensor, from_hidden: Tensor, hidden: Tensor) -> tuple[Tensor, ...]:
    sizes = [2 * hidden.shape[1], hidden.shape[1]]
    (gates, new), (hidden_gates, hidden_new) = (
        x.split(sizes, 1) for x in (from_input, from_hidden)
    )
    reset, keep = (gates + hidden_gates).sigmoid().chunk(2, 1)
    new = torch.addcmul(new, reset, hidden_new).tanh()
    return (torch.addcmul(new, keep, hidden - new),)
