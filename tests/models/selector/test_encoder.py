"""The selector's pieces and encoder, against Hugging Face's."""

import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from torch.testing import assert_close

from summ_core import SummscopeError
from summ_core.models.selector.encoder import window_lengths
from summ_core.models.selector.pieces import MOST_PIECES, pieces_of
from summ_core.text.vocabulary import END, PAD, SPECIALS, START
from summ_core.training.pretrained_encoder import open_bert
from tests.models.pretrained.tiny import save
from tests.models.selector.tiny import SENTENCES, TEXT, VOCABULARY, checkpoint, source_of

# BERT's own order differs from ours, and it has pieces that we leave out.
BERT_PIECES = ["[PAD]", "[unused0]", "[CLS]", "[UNK]", "語", "[SEP]", "[MASK]"]
BERT_PIECES += VOCABULARY.words[len(SPECIALS) :]
BERT_IDS = {piece: row for row, piece in enumerate(BERT_PIECES)}


def word_piece(ids, unknown):
    tokenizer = Tokenizer(models.WordPiece(dict(ids), unk_token=unknown))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


@pytest.fixture(scope="module")
def bert():
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.BertConfig(
        vocab_size=len(BERT_PIECES), num_hidden_layers=3, initializer_range=0.4, **sizes
    )
    network = transformers.BertModel(config).eval()
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.4)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=word_piece(BERT_IDS, "[UNK]"))
    return network, open_bert(str(save(network, tokenizer)))


def test_on_one_window_the_encoder_is_the_first_layers_of_bert(bert):
    network, opened = bert
    assert opened.vocabulary == VOCABULARY
    model, source = checkpoint(window=250).model, source_of(SENTENCES[1])
    opened.load_into(model)

    pieces = [[VOCABULARY.words[x] for x in row if x != PAD] for row in source.pieces[0].tolist()]
    ids = [BERT_IDS[x] for x in ("[CLS]", *(x for row in pieces for x in row), "[SEP]")]
    states = network(torch.tensor([ids]), output_hidden_states=True).hidden_states[2][0, 1:-1]
    expected = torch.stack([each.mean(0) for each in states.split(list(map(len, pieces)))])
    assert_close(model.reader.encoder(source, None)[0], expected, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("sizes", [{"layers": 4}, {"embedding_size": 4}])
def test_a_bert_of_other_sizes_is_refused(bert, sizes):
    with pytest.raises(SummscopeError, match="no BERT of the recipe's sizes"):
        bert[1].load_into(checkpoint(**sizes).model)


@given(st.lists(st.sampled_from("storm anch ors dive ed s é 7 . ' the".split()), min_size=1))
def test_a_word_splits_as_word_piece_splits_it(parts):
    word, reference = "".join(parts), word_piece(VOCABULARY.ids, "<unk>")
    assert pieces_of(word, VOCABULARY.ids) == reference.encode(word).ids[:MOST_PIECES]


@pytest.mark.parametrize("word", ["?", "\u200b", "🎉", SPECIALS[PAD]])
def test_any_word_has_a_piece_that_is_read(word):
    pieces = pieces_of(word, VOCABULARY.ids)
    assert pieces
    assert {PAD, START, END}.isdisjoint(pieces)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([[3]], [3]),
        ([[3, 3, 1, 2]], [6, 3]),  # they start at 0, 3, 6 and 7
        ([[4, 4]], [4, 4]),
        ([[10]], [4, 4, 2]),
        ([[3, 9, 1]], [7, 4, 1, 1]),  # the long one counts as three, which start at 3, 7 and 11
        ([[1, 1], [1], [3, 3]], [2, 1, 6]),
    ],
)
def test_a_window_holds_the_sentences_that_start_in_its_stretch_of_one_text(texts, expected):
    pieces = [
        (row, number)
        for row, lengths in enumerate(texts)
        for number, length in enumerate(lengths)
        for _ in range(length)
    ]
    assert window_lengths(*torch.tensor(pieces).T, width=4) == expected


def test_a_word_is_encoded_from_its_own_window_alone():
    encoder = checkpoint().model.reader.encoder
    one, other = (encoder(source_of(f"{TEXT} {end}"), None)[0] for end in ("It sank.", "We swam."))
    assert_close(one[:17], other[:17])
    assert not torch.allclose(one[-1], other[-1])
