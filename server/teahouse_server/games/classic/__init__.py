"""Classic Dou Dizhu (经典斗地主), with one deck and three players."""
