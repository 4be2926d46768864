"""Text as lines, statements and expressions, also where it is half typed."""
