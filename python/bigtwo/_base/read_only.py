"""A read-only mapping that pickles and copies, which `MappingProxyType` does not."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

_T = TypeVar("_T")


class ReadOnly(Mapping[str, _T]):
    def __init__(self, entries: dict[str, _T]) -> None:
        self._entries = entries

    def __getitem__(self, name: str) -> _T:
        return self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return repr(self._entries)
