"""Writes any chart of the grammar as pandas, matplotlib or seaborn."""
