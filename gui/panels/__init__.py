"""Panels read the workspace and ask it for changes. They don't know each other."""
