"""A Transformer that scores text, by its name on the Hub or its folder. None runs its own code."""

from collections.abc import Sequence
from importlib.util import find_spec
from threading import Lock
from typing import Any

from summ_core.errors import SummscopeError
from summ_core.processes import find_device

_MOST_PIECES = 512


class Pretrained:
    def __init__(self, name: str, auto_class: str, purpose: str) -> None:
        if find_spec("transformers") is None:
            raise SummscopeError(
                f"To load {purpose}, install the extra: in the Summscope folder, "
                'pip install -e ".[pretrained]".'
            )
        import transformers

        transformers.utils.logging.disable_progress_bar()
        transformers.utils.logging.set_verbosity_error()  # it lists each weight that goes unused
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, trust_remote_code=False
            )
            self.network = getattr(transformers, auto_class).from_pretrained(
                name, trust_remote_code=False, dtype="float32"
            )
        except Exception as error:  # transformers has no one kind of error for a bad name
            cause = (str(error).splitlines() or [type(error).__name__])[0]
            raise SummscopeError(f"Cannot load {name} as {purpose}: {cause}") from None
        self.network.requires_grad_(False).to(find_device())
        positions = getattr(self.network.config, "max_position_embeddings", _MOST_PIECES)
        self._length = min(self.tokenizer.model_max_length, positions, _MOST_PIECES)
        self._lock = Lock()  # a fast tokenizer keeps its settings between calls

    def run(self, *texts: str, **options: Any) -> Any:
        """On one text or a pair, cut to what the model can read."""
        return self.run_all([texts], **options)

    def run_all(self, rows: Sequence[Sequence[str]], **options: Any) -> Any:
        """On a batch of those."""
        valid = ([x.encode(errors="replace").decode() for x in y] for y in zip(*rows, strict=True))
        form = {"padding": len(rows) > 1, "truncation": True, "max_length": self._length}
        with self._lock:
            inputs = self.tokenizer(*valid, **form, return_tensors="pt")
        return self.network(**inputs.to(self.network.device), **options)
