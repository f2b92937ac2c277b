"""A Transformer that scores text, by its name on the Hub or its folder."""

import os
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any

from summ_core.io import hub
from summ_core.io.transformer import SAMPLE, open_transformer, refusing
from summ_core.processes import find_device

_MOST_PIECES = 512


class Pretrained:
    """This class loads a Transformer that scores text, given its Hub name or its folder.

    `auto_class` names the transformers class that loads it, and `purpose` says in an error message
    what it was wanted as. With `only_encodes`, the pooler's and decoder's weights may be missing.
    """

    def __init__(
        self, name: str, auto_class: str, purpose: str, only_encodes: bool = False
    ) -> None:
        import transformers

        folder, device = Path(name) if os.path.isdir(name) else hub.fetch(name), find_device()
        self._lock = Lock()  # a fast tokenizer keeps its settings between calls
        with refusing(f"{name} as {purpose}"):
            network, self.tokenizer = open_transformer(
                folder,
                lambda config: getattr(transformers, auto_class),
                unused=("pooler.", "decoder.") if only_encodes else (),
            )
            positions = getattr(network.config, "max_position_embeddings", 0)  # XLNet's is -1
            limits = (self.tokenizer.model_max_length, positions, _MOST_PIECES)
            self.length = min(limit for limit in limits if limit > 0)
            if only_encodes and hasattr(network, "decoder"):
                network = network.get_encoder()
            self.network = network.to(device)
            self.network(**self.inputs([[SAMPLE]]))  # one that cannot read text is refused here

    def inputs(self, rows: Sequence[Sequence[str]], **options: Any) -> Any:
        """Tokenize a batch of texts or of pairs, each cut to what the model can read."""
        valid = ([x.encode(errors="replace").decode() for x in y] for y in zip(*rows, strict=True))
        form = {"padding": len(rows) > 1, "truncation": True, "max_length": self.length}
        with self._lock:
            inputs = self.tokenizer(*valid, **form, **options, return_tensors="pt")
        return inputs.to(self.network.device)
