"""How long work reports to whoever waits for it."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Takes the share of the work done, from 0 to 1. May raise Cancelled."""


def silent(share: float) -> None:
    """The progress callback of a caller who isn't watching."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a step that covers `start` to `end` of the whole."""
    return lambda share: progress(start + share * (end - start))
