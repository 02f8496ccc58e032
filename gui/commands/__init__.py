"""A module for each feature: its COMMANDS, and an optional install(bench)."""
