"""Dialogs that belong to no larger feature."""
