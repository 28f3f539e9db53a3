"""Reading a request's fields. Any bad field raises `BigTwoError`."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias, TypeVar

from bigtwo import BigTwoError
from bigtwo._base import quoted

MAX_REQUEST_BYTES = 2_000_000
MAX_TEXT_LENGTH = 1_000

Json: TypeAlias = dict[str, Any]

_T = TypeVar("_T")
_TYPE_NAMES = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
}


class RefusalError(BigTwoError):
    """A refusal with an HTTP status other than 400."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Fields:
    """A JSON object, whose values are checked as they are asked for."""

    def __init__(self, data: object, name: str = "the request") -> None:
        self._data = _checked(name, data, dict)

    @classmethod
    def parse(cls, text: bytes | str) -> "Fields":
        try:
            data = json.loads(text)
        except (ValueError, RecursionError):
            raise BigTwoError("the request is not JSON") from None
        return cls(data)

    def one(self, name: str, kind: type[_T]) -> _T:
        return _checked(name, self._data.get(name), kind)

    def optional(self, name: str, kind: type[_T]) -> _T | None:
        return None if self._data.get(name) is None else self.one(name, kind)

    def part(self, name: str) -> "Fields":
        return Fields(self._data.get(name), name)

    def each(self, name: str, kind: type[_T]) -> list[_T]:
        return [_checked(f"each of {name}", each, kind) for each in self.one(name, list)]

    def texts(self, name: str) -> list[str]:
        return self.each(name, str)

    def texts_or_nulls(self, name: str) -> list[str | None]:
        given = self.one(name, list)
        return [None if each is None else _checked(f"each of {name}", each, str) for each in given]

    def texts_by_name(self, name: str) -> dict[str, str]:
        given = self.optional(name, dict) or {}
        return {key: _checked(quoted(key), each, str) for key, each in given.items()}


class Call(NamedTuple):
    parameters: Mapping[str, str]
    """The parameters of the path and of the query."""
    body: bytes

    def fields(self) -> Fields:
        return Fields.parse(self.body)

    def query(self) -> Fields:
        """Where the body is a file, the fields come as JSON in the parameter `with`."""
        return Fields.parse(self.parameters.get("with", "{}"))


def _checked(name: str, value: object, kind: type[_T]) -> _T:
    if not isinstance(value, kind) or type(value) is not kind:
        wanted = _TYPE_NAMES.get(kind, "an object")
        raise BigTwoError(f"{name} must be {wanted}, not {quoted(value)}")
    if isinstance(value, str) and len(value) > MAX_TEXT_LENGTH:
        raise BigTwoError(f"{name} may be {MAX_TEXT_LENGTH:,} characters long at most")
    return value
