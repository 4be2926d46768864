"""Runs under the user's interpreter: Python 3.9 or later, the standard library and matplotlib."""
