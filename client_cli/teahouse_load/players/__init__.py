"""The simulated players and spectators."""
