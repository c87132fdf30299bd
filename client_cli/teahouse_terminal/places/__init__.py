"""Finding a room, a table or the party, and going there."""
