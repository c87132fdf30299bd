"""What a run found, as JSON, text, a page and CSV."""
