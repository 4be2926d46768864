"""What an intent means for this script, as operations."""
