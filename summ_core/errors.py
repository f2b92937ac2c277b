"""The error that users see."""

from pydantic import ValidationError


class SummscopeError(Exception):
    """This error reports bad input of any kind, in one line that names the cause."""


def first_problem(error: ValidationError) -> str:
    """Describe the first of pydantic's validation errors in one line."""
    problem = error.errors()[0]
    place = ".".join(str(part) for part in problem["loc"])
    if problem["type"] == "extra_forbidden":
        return f"{place} is not a known setting"
    reason = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {reason}" if place else reason
