"""A reader for each family of file formats. Each gives raw cells as text."""
