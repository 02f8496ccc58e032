"""Reads tables, and builds, judges and exports trees. Knows no widgets."""
