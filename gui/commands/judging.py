"""Judging and using the tree."""

from gui.actions import Command

COMMANDS: tuple[Command, ...] = ()
