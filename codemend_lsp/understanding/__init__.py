"""A request as intents. No later room sees the request's words."""
