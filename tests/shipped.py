"""The shipped models as test cases. Only a few are quick, so that CI stays short."""

import pytest

_QUICK = {"article", "writer", "headline", "lead-3", "seass", "G00000", "C10001", "rewrite"}


def cases(names):
    return [pytest.param(name, marks=() if name in _QUICK else pytest.mark.slow) for name in names]
