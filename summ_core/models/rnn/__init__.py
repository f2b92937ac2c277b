"""The RNN encoder-decoder: a set of slots, which `builder` fills with the parts of mechanisms."""
