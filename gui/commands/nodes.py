"""Names, notes, copying, and the Rows and Decisions drawers."""

from gui.actions import Command

COMMANDS: tuple[Command, ...] = ()
