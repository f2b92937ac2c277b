"""Models. Shapes use one alphabet throughout.

B documents, K hypotheses for each, S source tokens, T summary tokens, V output words,
E embedding width, D encoder width (both directions), H decoder width, A attention width.
"""
