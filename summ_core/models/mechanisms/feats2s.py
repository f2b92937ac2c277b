"""The feature-rich encoder. Its tags come from a lexicon, so only training needs a tagger."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log

import torch
from torch import Tensor
from torch.nn import functional

from summ_core.errors import SummscopeError
from summ_core.models.registry import mechanisms
from summ_core.models.rnn.encoders import Bidirectional, Encoder
from summ_core.models.rnn.parts import Blueprint
from summ_core.models.rnn.types import Encoding
from summ_core.models.source import Source, Tokenized

mechanism = mechanisms()["feats2s"]

PARTS_OF_SPEECH = (
    "X ADJ ADP ADV AUX CCONJ DET NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB".split()
)
ENTITIES = ["", *"PERSON NORP ORG GPE LOC EVENT DATE TIME PERCENT MONEY CARDINAL".split()]
_IDF_BINS, _TF_BINS = 10, 4
_TAGGED_TEXTS = 10_000


def tagged(texts: Sequence[list[str]]) -> Iterator[list[tuple[str, str]]]:
    """Yield each text's tags: a part of speech and a kind of entity for each word."""
    try:
        import spacy

        tagger = spacy.load("en_core_web_sm", exclude=["parser", "lemmatizer"])
    except (ImportError, OSError):
        raise SummscopeError(
            "Training feats2s needs a tagger: pip install spacy, "
            "then python -m spacy download en_core_web_sm."
        ) from None
    for text in tagger.pipe(spacy.tokens.Doc(tagger.vocab, words) for words in texts):
        yield [(word.pos_, word.ent_type_) for word in text]


@mechanism.part
class FeatureRichEncoder(Encoder):
    lexicon: Tensor  # for each word, its three classes as the digits of one number

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        config, self.vocabulary = blueprint.config, blueprint.vocabulary
        self.register_buffer("lexicon", torch.zeros(len(self.vocabulary.words)))
        self.classes = (len(PARTS_OF_SPEECH), len(ENTITIES), _IDF_BINS, _TF_BINS)
        width = config.embedding_size + sum(self.classes)
        self.rnn = Bidirectional(blueprint.rnn, width, config.encoder_size)

    def read_corpus(self, texts: Sequence[Tokenized]) -> None:
        """Fill the lexicon with each word's commonest POS and entity tags and its IDF bin.

        All words outside the vocabulary count as one word.
        """
        vocabulary, corpus = self.vocabulary, [text.words for text in texts]
        frequencies = Counter(row for words in corpus for row in {*map(vocabulary.input_id, words)})
        sample = corpus[:: max(1, len(corpus) // _TAGGED_TEXTS)]
        cased = [[self._as_written(word) for word in words] for words in sample]
        seen = defaultdict[int, Counter[tuple[str, str]]](Counter)
        for words, tags in zip(sample, tagged(cased), strict=True):
            for word, tag in zip(words, tags, strict=True):
                seen[vocabulary.input_id(word)][tag] += 1
        for row in range(len(self.lexicon)):
            part, entity = max(seen[row], key=seen[row].__getitem__, default=("X", ""))
            rarity = min(int(log(len(corpus) / max(1, frequencies[row]))), _IDF_BINS - 1)
            code = _index(PARTS_OF_SPEECH, part) * 100 + _index(ENTITIES, entity)
            self.lexicon[row] = code * 100 + rarity

    def _as_written(self, word: str) -> str:
        """Restore a word's case, or capitalise it as a likely name if no spelling is known."""
        return self.vocabulary.spelling_of.get(word, word.capitalize())

    def forward(self, source: Source, inputs: Tensor) -> Encoding:
        codes = self.lexicon[source.ids].long()
        digits = (codes // 10_000, codes // 100 % 100, codes % 100)
        values = (*digits, (source.counts - 1).clamp(0, _TF_BINS - 1))
        features = (functional.one_hot(*pair) for pair in zip(values, self.classes, strict=True))
        rich = torch.cat([inputs, *(feature.to(inputs.dtype) for feature in features)], -1)
        return Encoding(source, inputs, *self.rnn.read(source.mask, rich))


def _index(tags: list[str], tag: str) -> int:
    return tags.index(tag) if tag in tags else 0
