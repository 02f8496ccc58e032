"""The tree as a value, and what grows, prunes and uses it."""
