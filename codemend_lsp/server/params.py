"""A message's parameters, checked as they are read. Fields that nobody reads cannot be wrong."""

from __future__ import annotations

from typing import Any, TypeVar

from pygls.exceptions import JsonRpcInvalidParams

T = TypeVar("T")
_NAMES = {str: "a string", int: "an integer", bool: "true or false", list: "an array"}


class Params:
    __slots__ = ("_fields", "_path")

    def __init__(self, fields: Any, path: str = "params") -> None:
        self._fields = {} if fields is None or fields == [] else fields  # Lua sends {} as []
        self._path = path

    def __bool__(self) -> bool:
        return bool(self._fields)

    def __getitem__(self, name: str) -> Params:
        """The object in a field; an empty one if it is absent."""
        return Params(self._field(name), f"{self._path}.{name}")

    def names(self) -> list[str]:
        return list(self._object())

    def optional(self, name: str, kind: type[T]) -> T | None:
        value = self._field(name)
        if value is not None and type(value) is not kind:
            raise self._wrong(name, _NAMES[kind])
        return value

    def required(self, name: str, kind: type[T]) -> T:
        value = self._field(name)
        if type(value) is not kind:
            raise self._wrong(name, _NAMES[kind])
        return value

    def within(self, name: str, low: int, high: int, default: int | None = None) -> int:
        value = self.optional(name, int)
        value = default if value is None else value
        if value is None or not low <= value <= high:
            raise self._wrong(name, f"an integer from {low} to {high}")
        return value

    def fraction(self, name: str) -> float:
        value = self._field(name)
        if type(value) not in (int, float) or not 0 <= value <= 1:
            raise self._wrong(name, "a number from 0 to 1")
        return value

    def strings(self, name: str) -> list[str]:
        values = self._array(name)
        if not all(isinstance(value, str) for value in values):
            raise self._wrong(name, "an array of strings")
        return values

    def objects(self, name: str) -> list[Params]:
        return [Params(item, f"{self._path}.{name}[]") for item in self._array(name)]

    def plain(self) -> dict[str, Any]:
        return dict(self._object())

    def _array(self, name: str) -> list[Any]:
        return [] if self._field(name) == {} else self.optional(name, list) or []

    def _field(self, name: str) -> Any:
        return self._object().get(name)

    def _object(self) -> dict[str, Any]:
        if not isinstance(self._fields, dict):
            raise JsonRpcInvalidParams(f"{self._path} must be an object.")
        return self._fields

    def _wrong(self, name: str, wanted: str) -> JsonRpcInvalidParams:
        return JsonRpcInvalidParams(f"{self._path}.{name} must be {wanted}.")
