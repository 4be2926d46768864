"""Generates the catalogue from the installed libraries."""
