"""A cache with one memory budget for all its owners, which it doesn't keep alive."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar
from weakref import ref

Value = TypeVar("Value")


class Memo(Generic[Value]):
    """Forgets the least recently used values once their sizes add up to more than `budget`."""

    OVERHEAD = 1 / 4000  # of the budget, so that many small values count too

    def __init__(self, budget: int, size: Callable[[Value], int]) -> None:
        self._budget, self._size = budget, size
        self._values: dict[tuple[ref[object], Hashable], Value] = {}
        self._used = 0.0
        self._has_orphans = False
        self._lock = Lock()

    def get(self, owner: object, key: Hashable) -> Value | None:
        with self._lock:
            value = self._values.pop((ref(owner), key), None)
            if value is not None:
                self._values[ref(owner, self._orphaned), key] = value
            return value

    def put(self, owner: object, key: Hashable, value: Value) -> None:
        with self._lock:
            if self._has_orphans:
                self._has_orphans = False
                self._values = {entry: kept for entry, kept in self._values.items() if entry[0]() is not None}
                self._used = sum(map(self._charge, self._values.values()))
            if self._values.setdefault((ref(owner, self._orphaned), key), value) is value:
                self._used += self._charge(value)
            while self._used > self._budget and self._values:
                self._used -= self._charge(self._values.pop(next(iter(self._values))))

    def _orphaned(self, owner: ref[object]) -> None:
        """An owner can die on any thread, even one that holds the lock, so this only takes note."""
        self._has_orphans = True

    def _charge(self, value: Value) -> float:
        return self._size(value) + self._budget * self.OVERHEAD
