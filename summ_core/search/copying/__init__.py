"""The copy constraint: a summary is the text's own sentences, in order, each whole or shortened.

`sentences` finds those that can be quoted, `deletions` what each may lose, and `referents` what
each leans on. `passages` joins the three, and `constraint` holds a search to the result.
The rules read lower-case words and need no tagger, so they work on tokenized corpora too.
"""
