"""BERT's layers (Devlin et al. 2019), run on windows of a text so that the cost is linear."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from summ_core.models.selector.config import SelectorConfig
from summ_core.models.source import Source
from summ_core.text.vocabulary import END, PAD, START

_POSITIONS = 512
_PIECES_AT_ONCE = 2048
_BERT_NAMES = {
    "merge": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "output_norm": "output.LayerNorm",
}


class Layer(nn.Module):
    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(size, 3 * size)
        self.merge = nn.Linear(size, size)
        self.attention_norm = nn.LayerNorm(size, eps=1e-12)
        self.widen = nn.Linear(size, 4 * size)
        self.narrow = nn.Linear(4 * size, size)
        self.output_norm = nn.LayerNorm(size, eps=1e-12)

    def forward(self, states: Tensor, windows: list[int]) -> Tensor:
        """Run one BERT layer on `states` [pieces, E], with attention kept within each window.

        `states` holds the windows end to end with no padding, and `windows` gives their lengths.
        """
        projected = self.project(states).unflatten(1, (3, self.heads, -1))
        attended = [
            functional.scaled_dot_product_attention(*window.permute(1, 2, 0, 3)[:, None])[0]
            for window in projected.split(windows)
        ]  # each [heads, pieces, E / heads]
        mixed = torch.cat([window.transpose(0, 1) for window in attended]).flatten(1)
        states = self.attention_norm(states + self.merge(mixed))
        return self.output_norm(states + self.narrow(functional.gelu(self.widen(states))))


class WindowedEncoder(nn.Module):
    def __init__(self, config: SelectorConfig, pieces: int) -> None:
        super().__init__()
        size, self.window = config.embedding_size, config.window
        self.pieces = nn.Embedding(pieces, size).requires_grad_(not config.encoder)
        self.positions = nn.Embedding(_POSITIONS, size)
        self.norm = nn.LayerNorm(size, eps=1e-12)
        self.layers = nn.ModuleList(Layer(size, config.heads) for _ in range(config.layers))

    def forward(self, source: Source, embeddings: Tensor | None) -> Tensor:
        """Encode the text in windows, and average each token's word pieces. -> [B, S, E]

        `embeddings` [B, S, P E], if given, replaces the embeddings of each token's P pieces.
        """
        assert source.pieces is not None
        is_real = source.pieces != PAD  # [B, S, P]
        rows, tokens, _ = is_real.nonzero(as_tuple=True)  # [pieces]
        if embeddings is None:
            inputs = self.pieces(source.pieces[is_real])
        else:
            inputs = embeddings.unflatten(2, (is_real.shape[2], -1))[is_real]
        inputs = inputs * source.visible[rows, tokens, None]

        windows = inputs.split(window_lengths(rows, source.sentences[rows, tokens], self.window))
        at_once = _PIECES_AT_ONCE // self.window  # a long text's states would outgrow the cache
        groups = (windows[i : i + at_once] for i in range(0, len(windows), at_once))
        states = torch.cat([window for group in groups for window in self._read(group)])

        totals = states.new_zeros(source.mask.numel(), states.shape[1])
        totals = totals.index_add(0, rows * source.mask.shape[1] + tokens, states)
        return totals.unflatten(0, source.mask.shape) / is_real.sum(2, keepdim=True).clamp(min=1)

    def _read(self, windows: Sequence[Tensor]) -> list[Tensor]:
        opener, closer = self.pieces.weight[START, None], self.pieces.weight[END, None]
        framed = [torch.cat([opener, window, closer]) for window in windows]
        lengths = [len(window) for window in framed]
        places = torch.cat([torch.arange(length) for length in lengths]).to(opener.device)
        states = self.norm(torch.cat(framed) + self.positions(places))
        for layer in self.layers:
            states = layer(states, lengths)
        return [window[1:-1] for window in states.split(lengths)]

    def load_bert(self, weights: Mapping[str, Tensor], rows: Sequence[int]) -> None:
        """Load a Hugging Face BERT's first layers, and these `rows` of its word embeddings."""
        segment = weights["embeddings.token_type_embeddings.weight"][0]
        taken = {
            "pieces.weight": weights["embeddings.word_embeddings.weight"][list(rows)],
            "positions.weight": weights["embeddings.position_embeddings.weight"] + segment,
        }
        for kind in ("weight", "bias"):
            taken[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
            for number in range(len(self.layers)):
                ours, theirs = f"layers.{number}", f"encoder.layer.{number}"
                three = [f"{theirs}.attention.self.{x}.{kind}" for x in ("query", "key", "value")]
                taken[f"{ours}.project.{kind}"] = torch.cat([weights[name] for name in three])
                for name, other in _BERT_NAMES.items():
                    taken[f"{ours}.{name}.{kind}"] = weights[f"{theirs}.{other}.{kind}"]
        self.load_state_dict(taken)


def window_lengths(rows: Tensor, sentences: Tensor, width: int) -> list[int]:
    """Split a batch's word pieces into windows, and return their lengths, each under 2 `width`.

    `rows` and `sentences` give each piece's text and sentence. A window holds the sentences that
    start in one stretch of `width` pieces. A sentence that is longer than `width` counts as
    several.
    """
    places = torch.arange(len(rows), device=rows.device)
    opens_text = rows.diff(prepend=rows[:1] - 1) != 0
    opens_sentence = opens_text | (sentences.diff(prepend=sentences[:1]) != 0)
    text_start, start = (
        (places * opens).cummax(0).values for opens in (opens_text, opens_sentence)
    )
    start = start + (places - start) // width * width
    windows = rows * len(rows) + (start - text_start) // width
    return windows.unique_consecutive(return_counts=True)[1].tolist()
