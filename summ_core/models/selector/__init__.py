"""The sentence selector: SEASS's three phases, with a sentence as the decoder's step."""
