"""`--tournament`: one tournament, played by scripted entrants and checked."""
