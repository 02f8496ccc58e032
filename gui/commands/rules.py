"""Report and rules; Export menu places 20-39."""

from gui.actions import Command

COMMANDS: tuple[Command, ...] = ()
