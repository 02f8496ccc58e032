"""The bundle's ginitree-cli."""

from engine.cli import main

main()
