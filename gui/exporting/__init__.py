"""Pictures on their way out of the window: the export dialog, the clipboard and the printer."""
