"""Fitting text to a terminal or a spreadsheet."""
