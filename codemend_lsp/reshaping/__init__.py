"""Changes what an existing plot shows, with all that runs parallel to its data."""
