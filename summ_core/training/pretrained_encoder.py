"""Starting a sentence selector from a pretrained BERT's pieces and first layers."""

from pathlib import Path
from typing import NamedTuple

from torch import Tensor

from summ_core.errors import SummscopeError
from summ_core.io import hub
from summ_core.io.transformer import open_transformer, refusing
from summ_core.models.selector.model import Selector
from summ_core.text.vocabulary import SPECIALS, Vocabulary

_SPECIAL_PIECES = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")  # in the order of `SPECIALS`
_KEPT_SIGNS = frozenset("£€¥°")  # any other character is read by its nearest in ASCII


class Bert(NamedTuple):
    name: str
    vocabulary: Vocabulary
    rows: list[int]  # of its embeddings, for the vocabulary's pieces
    weights: dict[str, Tensor]

    def load_into(self, model: Selector) -> None:
        try:
            model.reader.encoder.load_bert(self.weights, self.rows)
        except (KeyError, RuntimeError):
            raise SummscopeError(f"{self.name} is no BERT of the recipe's sizes.") from None


def open_bert(name: str) -> Bert:
    """Open a BERT from a folder or from the Hub."""
    from transformers import AutoModel

    folder = Path(name) if Path(name).is_dir() else hub.cached_folder(name) or hub.fetch(name)
    with refusing(name):
        network, tokenizer = open_transformer(folder, lambda _: AutoModel, unused=("pooler",))
        rows = tokenizer.get_vocab()
        specials = [rows[piece] for piece in _SPECIAL_PIECES]
    plain = (x for x in sorted(rows, key=rows.get) if x.isascii() or x in _KEPT_SIGNS)
    pieces = [piece for piece in plain if piece == "[" or not piece.startswith("[")]
    vocabulary = Vocabulary(words=(*SPECIALS, *pieces), output_size=len(SPECIALS) + 1)
    return Bert(name, vocabulary, specials + [rows[x] for x in pieces], network.state_dict())
