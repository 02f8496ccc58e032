"""The View menu. The toolbar expects fit."""

from gui.actions import Command

COMMANDS: tuple[Command, ...] = ()
