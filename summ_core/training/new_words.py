"""Teaching a trained model to write words that a new corpus's summaries need."""

from collections import Counter
from math import log

from torch import Tensor

from summ_core.checkpoint.store import Checkpoint
from summ_core.text.tokens import fold
from summ_core.text.vocabulary import UNKNOWN, Vocabulary
from summ_core.training.pairs import Pairs

_FEWEST_USES = 3
_SAMPLE = 30_000


def with_new_words(start: Checkpoint, pairs: Pairs, most: int) -> Vocabulary:
    """Return `start`'s vocabulary with up to `most` new output words from the summaries.

    They are the commonest words that the model could neither generate nor copy.
    """
    old, needed = start.vocabulary, Counter[str]()
    for pair in map(pairs.__getitem__, range(min(len(pairs), _SAMPLE) if most else 0)):
        copied = set(pair.words if start.config.model.can_copy else ())
        needed.update(x for x in dict.fromkeys(pair.summary) if x not in copied and fold(x) == x)
    ranked = (word for word, uses in needed.most_common() if uses >= _FEWEST_USES)
    new = [word for word in ranked if old.output_id(word) is None][:most]
    words = dict.fromkeys([*old.words[: old.output_size], *new, *old.words[old.output_size :]])
    size = old.output_size + len(new)
    return Vocabulary(words=tuple(words), output_size=size, spellings=old.spellings)


def weights_for(vocabulary: Vocabulary, start: Checkpoint) -> dict[str, Tensor]:
    """Return the state dict of `start`'s model, enlarged to fit `vocabulary`.

    Each known word keeps its embedding and output weights. New words begin with those of the
    unknown word, and share its probability.
    """
    old = start.vocabulary
    embeddings, output, bias = start.model.word_weights()
    added = vocabulary.output_size - old.output_size
    read = [old.ids.get(word, UNKNOWN) for word in vocabulary.words]
    written = [*range(old.output_size), *[UNKNOWN] * added]
    by_word = (x for x in start.model.buffers() if x.shape == (len(old.words),))
    changed = {table: table[read] for table in (embeddings, *by_word)}
    changed |= {weight: weight[written] for weight in (output, bias) if weight is not None}
    if bias is not None:
        changed[bias].data[old.output_size :] -= log(max(1, added))
    state = start.model.state_dict(keep_vars=True)
    return {name: changed.get(tensor, tensor).detach() for name, tensor in state.items()}
