import pytest
import torch

from summ_core.checkpoint.records import Config
from summ_core.checkpoint.store import Checkpoint
from summ_core.models.builder import build_model
from summ_core.models.rnn.config import RnnConfig
from summ_core.text.vocabulary import SPECIALS, UNKNOWN, Vocabulary
from summ_core.training.new_words import weights_for, with_new_words
from summ_core.training.pairs import Pairs, tokenize_pair

OLD = Vocabulary(words=(*SPECIALS, "pool", ".", "shut", "alert"), output_size=6)
SUMMARIES = ["notice alert pool lido"] * 3 + ["once"]
PAIRS = Pairs.of(tokenize_pair("the lido shut .", x, "headline", 9) for x in SUMMARIES)


@pytest.mark.parametrize(
    ("variant", "new"),
    [
        ("C10000", ["notice", "alert"]),
        ("G10010", ["notice", "alert"]),
        ("rewrite", ["notice", "alert"]),
        ("seass", ["notice", "alert", "lido"]),
    ],
)
def test_words_that_cannot_be_copied_join_and_every_old_word_keeps_its_embedding(variant, new):
    config = Config(task="headline", model=RnnConfig(variant=variant), reading={}, search={})
    start = Checkpoint(config, OLD, build_model(config.model, OLD))
    assert with_new_words(start, PAIRS, 0) == OLD
    grown = with_new_words(start, PAIRS, 9)
    assert (grown.words[6:], grown.output_size) == ((*new, "shut"), 6 + len(new))

    model = build_model(config.model, grown)
    model.load_state_dict(weights_for(grown, start))
    before, after = (getattr(x, "abstractor", x).embedding.weight for x in (start.model, model))
    rows = [grown.ids[word] for word in ("pool", "shut", "alert", "notice")]
    torch.testing.assert_close(after[rows], before[[4, 6, 7, UNKNOWN]])
