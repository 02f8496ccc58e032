"""How good a tree is, and putting it to work."""
