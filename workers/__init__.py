"""Runs meetings durably, on Redis and RQ. Internal."""
