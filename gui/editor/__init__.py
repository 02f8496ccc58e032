"""The split editor: it shows the proposed split, and proposes changed ones."""
