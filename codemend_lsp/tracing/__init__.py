"""Follows a script's statements, without running them, to find its figures."""
