"""Opens the GiniTree window."""

from gui.app import main

if __name__ == "__main__":
    main()
