"""What a script says and holds, as immutable data."""
