"""Pictures. The toolbar expects copy_picture and export_picture; Export menu places 0-19."""

from gui.actions import Command

COMMANDS: tuple[Command, ...] = ()
