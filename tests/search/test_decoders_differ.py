"""Each decoder on the Methods page does something to the model that its card names."""

import summ_core


def test_every_decoder_in_the_catalogue_changes_the_candidates():
    text = "The council said on Friday that the city museum will close for six days for repairs."
    for method in (method for method in summ_core.list_methods() if method.settings):
        model = summ_core.load(method.model)
        plain, own = (model.explain(text, **each).candidates for each in ({}, method.settings))
        assert [each.summary for each in own] != [each.summary for each in plain], method.name
