"""One file for each mechanism. `add_mechanism` takes only literals here: see `registry`."""
