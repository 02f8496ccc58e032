"""The report: one description of its content, written as PDF or as HTML."""
