"""Projects and trees on disk."""
