"""Rooms, seating and who is where, with one runner for each table."""
