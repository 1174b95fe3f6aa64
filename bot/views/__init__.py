"""Pure functions from a Meeting to Block Kit."""
