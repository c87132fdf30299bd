"""Reviews (复盘), puzzles (残局) and playing on from a finished deal, for both games."""
