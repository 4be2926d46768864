"""Faults seen in a drawn figure, and their repair by measuring. See docs/tidying.md."""
