"""Models. Shapes use one alphabet throughout.

B documents, K hypotheses for each, S source tokens, N their sentences,
T summary tokens, V output words, E embedding width,
D encoder width (both directions), H decoder width, A attention width.
Equation numbers are those of the NATS survey (Shi et al.).
"""
