"""The base of every setting and stored record."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from summ_core.errors import SummscopeError, first_problem


class Schema(BaseModel):
    """Immutable, and strict about names, so that a misspelt setting is never ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def parse(cls, values: Any, failure: str) -> Self:
        """Validate `values`, or raise `failure` followed by the cause."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise SummscopeError(f"{failure}: {first_problem(error)}") from None
