"""The choices that turn a file into a table."""

from msgspec import Struct


class Recipe(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A choice that is left unset is decided from the file."""

    sheet: str | None = None
