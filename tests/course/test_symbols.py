import re

import summ_core
from summ_core import SYMBOLS

GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega"
)


def test_every_symbol_of_a_method_has_one_listed_meaning():
    listed = [symbol for names in SYMBOLS for symbol in names.split(", ")]
    assert len(listed) == len(set(listed))
    for method in summ_core.list_methods():
        bare = re.sub(r"\\(text|operatorname)\{.*?\}", " ", method.equation)
        words = re.findall(r"\\?[A-Za-z]+", bare)
        used = {word for word in words if len(word) == 1 or word[1:].lower() in GREEK.split()}
        assert used <= set(listed), method.name
