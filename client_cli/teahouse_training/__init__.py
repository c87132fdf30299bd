"""Fits the bots' weights by self-play, on the games' own rules and features. It needs torch."""
