"""What makes a play in each Dou Dizhu, and all that a hand can make."""
