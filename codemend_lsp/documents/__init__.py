"""Scripts and notebooks as one text, and their files on disk."""
