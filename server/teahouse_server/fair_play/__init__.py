"""Fair play: the limit on a day's gains, the wait after escapes, and relief."""
