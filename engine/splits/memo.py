"""A cache with one memory budget for all its owners, which it doesn't keep alive."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar
from weakref import ref

Value = TypeVar("Value")


class Memo(Generic[Value]):
    """Forgets the least recently used values once their sizes add up to more than `budget`."""

    OVERHEAD = 1 / 500  # of the budget, so that many small values count too

    def __init__(self, budget: int, size: Callable[[Value], int]) -> None:
        self._budget, self._size = budget, size
        self._values: dict[Hashable, Value] = {}
        self._used = 0.0
        self._lock = Lock()

    def get(self, owner: object, key: Hashable) -> Value | None:
        with self._lock:
            value = self._values.pop((ref(owner), key), None)
            if value is not None:
                self._values[ref(owner), key] = value
            return value

    def put(self, owner: object, key: Hashable, value: Value) -> None:
        with self._lock:
            if self._values.setdefault((ref(owner), key), value) is value:
                self._used += self._charge(value)
            while self._used > self._budget and self._values:
                self._used -= self._charge(self._values.pop(next(iter(self._values))))

    def _charge(self, value: Value) -> float:
        return self._size(value) + self._budget * self.OVERHEAD
