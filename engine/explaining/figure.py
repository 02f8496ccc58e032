"""Arithmetic that writes itself down, so that what is printed is what was worked out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from heapq import nlargest
from math import log2

from engine.wording import WIDE

GLUE = "\u00a0"  # a long sum breaks only before a + or a −
MOST_EXTRA_DIGITS = 9
MOST_TERMS = 10
LARGEST_TERMS = 4  # that a longer sum still shows


@dataclass(frozen=True)
class Figure:
    """`value` comes from the numbers as `text` has them. The writer places the brackets."""

    text: str
    value: Decimal

    def __add__(self, other: "Figure") -> "Figure":
        return Figure(f"{self.text} +{GLUE}{other.text}", WIDE.add(self.value, other.value))

    def __sub__(self, other: "Figure") -> "Figure":
        return Figure(f"{self.text} −{GLUE}{other.text}".lstrip(), WIDE.subtract(self.value, other.value))

    def __mul__(self, other: "Figure") -> "Figure":
        return Figure(f"{self.text}{GLUE}×{GLUE}{other.text}", WIDE.multiply(self.value, other.value))

    def __truediv__(self, other: "Figure") -> "Figure":
        return Figure(f"{self.text}/{other.text}", WIDE.divide(self.value, other.value))

    def bracketed(self) -> "Figure":
        return Figure(f"({self.text.replace(' ', GLUE)})", self.value)

    def squared(self) -> "Figure":
        return Figure(f"{self.bracketed().text}²", WIDE.multiply(self.value, self.value))

    def log2(self) -> "Figure":
        return Figure(f"log₂({self.text})", Decimal(log2(self.value)))


NOTHING = Figure("", Decimal(0))  # before a leading minus sign


def written(text: str) -> Figure:
    text = text.replace(",", "")
    return Figure(text, Decimal(text))


def figure(number: float, extra: int = 0) -> Figure:
    """Four significant digits, or `extra` more, and all of the whole part."""
    digits = max(4 + extra, len(f"{number:.0f}") if number < 1e15 else 0)
    return written(f"{number:.{digits}g}")


def total(terms: Iterable[Figure]) -> Figure:
    return reduce(Figure.__add__, terms)


def less(first: Figure, terms: Iterable[Figure]) -> Figure:
    return reduce(Figure.__sub__, terms, first)


def abridged(write: Callable[[list[Figure]], Figure], terms: Iterable[Figure], extra: int) -> Figure:
    """What `write` makes of the terms. Of too many it gets the largest, and the rest make one number."""
    terms = list(terms)
    whole = write(terms)
    if len(terms) <= MOST_TERMS:
        return whole
    start = write(nlargest(LARGEST_TERMS, terms, key=lambda term: abs(term.value)))
    rest = float(WIDE.subtract(whole.value, start.value))
    return start + figure(rest, extra) if rest >= 0 else start - figure(-rest, extra)


def giving(result: str, write: Callable[[int], Figure]) -> str:
    """The sum with the fewest extra digits that still rounds to `result` on a calculator."""
    wanted = written(result).value
    leeway = Decimal("0.500001").scaleb(int(wanted.as_tuple().exponent), WIDE)
    attempts = map(write, range(MOST_EXTRA_DIGITS))
    fits = (each for each in attempts if WIDE.abs(WIDE.subtract(each.value, wanted)) <= leeway)
    return (next(fits, None) or write(MOST_EXTRA_DIGITS)).text
