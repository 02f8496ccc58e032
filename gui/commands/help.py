"""The Help menu."""

from gui.actions import Command

COMMANDS: tuple[Command, ...] = ()
