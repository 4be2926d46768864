"""Short examples of plot types: find one, see it, insert it."""
