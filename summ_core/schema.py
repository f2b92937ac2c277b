"""The base of every setting and stored record."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    SerializationInfo,
    TypeAdapter,
    ValidationError,
    model_serializer,
    model_validator,
)

from summ_core.errors import SummscopeError, first_problem


class Schema(BaseModel):
    """This is the base class of settings and stored records: a frozen pydantic model.

    It refuses unknown fields, so that a misspelt setting is never ignored.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def parse(cls, values: Any, failure: str) -> Self:
        """Build an instance from `values`, or raise an error that says `failure` and the cause."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise SummscopeError(f"{failure}: {first_problem(error)}") from None


class DeclaredSetting(NamedTuple):
    default: Any
    annotation: Any
    is_plugin: bool


class OpenSchema(Schema):
    """This schema also accepts extra fields: the settings that model mechanisms declare.

    Of those, it stores only the values that differ from their defaults.
    """

    model_config = ConfigDict(extra="allow")

    @classmethod
    def declared_settings(cls) -> Mapping[str, DeclaredSetting]:
        return {}

    @model_validator(mode="after")
    def _check_declared(self) -> Self:
        given = self.model_extra or {}
        for name in list(given):
            if (setting := self.declared_settings().get(name)) is None:
                raise ValueError(f"{name} is not a known setting")
            try:
                given[name] = _adapter(setting.annotation).validate_python(given[name])
            except ValidationError as error:
                raise ValueError(f"{name}: {first_problem(error)}") from None
            if given[name] == setting.default:
                del given[name]
        return self

    @model_serializer(mode="wrap")
    def _with_defaults(self, dump: Any, options: SerializationInfo) -> Any:
        """Add the declared settings' defaults to the values that pydantic's `dump` gives.

        A plugin's defaults are left out. Otherwise every record saved while the plugin was loaded
        would need that plugin to be read again.
        """
        values = dump(self)
        if options.exclude_defaults:
            return values
        for name, setting in self.declared_settings().items():
            if not (setting.is_plugin or (options.exclude_none and setting.default is None)):
                values.setdefault(name, setting.default)
        return values

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self.declared_settings():
            return super().__getattr__(name)  # type: ignore[misc]
        return (self.model_extra or {}).get(name, self.declared_settings()[name].default)


_adapter = cache(TypeAdapter[Any])


def refuse_newer(values: Any, known: int, subject: object, key: str = "format_version") -> None:
    """Raise an error if the format version in `values[key]` is higher than `known`.

    The message calls the file or record `subject`. Call this before parsing, since values in a
    newer format may fail to parse.
    """
    version = values.get(key) if isinstance(values, dict) else None
    if isinstance(version, int) and version > known:
        raise SummscopeError(
            f"{subject} needs a newer Summscope: its {key} is {version}, "
            f"and this release reads up to {known}."
        )
