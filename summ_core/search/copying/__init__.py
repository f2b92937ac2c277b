"""The copy constraint: a summary is the text's own sentences, whole and in order.

`sentences` finds those that can be quoted, and `referents` what each leans on. `passages` keeps a
claim with its denial, and `constraint` holds a search to the result.
The rules read lower-case words and need no tagger, so they work on tokenized corpora too.
"""
