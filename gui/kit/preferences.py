"""What is remembered between sittings. Writing waits for the disk, so a thread of its own does that."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from PySide6.QtCore import QSettings

_writer = ThreadPoolExecutor(1)
_writes: list[Future[None]] = []
_values: dict[str, Any] = {}


def _current() -> dict[str, Any]:
    """Reading would wait for a write that is under way, so then the last reading serves."""
    if all(write.done() for write in _writes):
        settings = QSettings()
        _writes.clear()
        _values.clear()
        _values.update((key, settings.value(key)) for key in settings.allKeys())
    return _values


def recall(key: str) -> Any:
    return _current().get(key)


def store(key: str, value: str | list[str]) -> None:
    if recall(key) != value:
        _values[key] = value
        _writes.append(_writer.submit(lambda: QSettings().setValue(key, value)))


def finish_writing() -> None:
    wait(_writes)
