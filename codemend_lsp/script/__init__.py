"""One version of a buffer, which works out its facts when they are asked for."""
