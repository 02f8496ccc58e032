"""Splits as values, and the search for the best ones."""
