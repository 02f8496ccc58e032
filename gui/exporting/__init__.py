"""Exports in the window: their dialogs, and the way to a file, the clipboard or a printer."""
