"""Reviews, puzzles and practice: their requests, their limits, and who has solved what."""
