"""Settings, Auto-grow and Prune."""

from gui.actions import Command

COMMANDS: tuple[Command, ...] = ()
