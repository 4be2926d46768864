"""Changes to the look of a whole figure, written where its source sets each value."""
