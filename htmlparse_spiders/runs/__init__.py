"""One run: its status and stop, the frontier, resuming, and the state file."""
