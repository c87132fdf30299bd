"""Scoring a bot's options, for many positions at once. Only this folder needs numpy."""
