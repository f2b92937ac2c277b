"""The RNN encoder-decoder: one file for each slot, and `builder` to fill them.

Equation numbers are those of the NATS survey (Shi et al.).
"""
