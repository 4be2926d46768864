"""Finds out what the tables of a script hold, without running it."""
