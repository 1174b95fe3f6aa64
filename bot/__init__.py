"""Where people meet Roundtable: Slack and the terminal. Internal."""
