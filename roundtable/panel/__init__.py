"""The panel meeting: a file for each phase."""
