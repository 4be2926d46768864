"""Reads a request for a chart of a table."""
