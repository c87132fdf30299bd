"""This process: its state, time, logs, counters and background work."""
