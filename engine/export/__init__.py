"""A module for each file format that GiniTree writes."""
