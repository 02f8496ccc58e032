"""The window: a front end to the engine."""
