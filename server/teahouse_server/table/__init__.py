"""Seats, presence, deadlines, trusteeship and escape, for any game. No I/O."""
