"""Commands `paste_table` and `prepare_table`. The second ends in engine.edits.reanalyse."""

from gui.actions import Command

COMMANDS: tuple[Command, ...] = ()
