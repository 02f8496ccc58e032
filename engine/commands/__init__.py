"""The subcommands of ginitree-cli."""
