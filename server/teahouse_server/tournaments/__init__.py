"""Duplicate tournaments (复式赛): seating the rounds, dealing every table alike, and the standings."""
