"""From a file to a Table of typed, read-only columns."""
