"""The base of the small values that are saved with a tree."""

from msgspec import Struct


class Value(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Immutable, saved without its defaults, and refused if it holds an unknown key."""
