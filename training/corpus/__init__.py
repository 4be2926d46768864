"""Mines plotting code and prose from open-source packages."""
