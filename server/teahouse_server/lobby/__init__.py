"""Who is online and where they sit, and the open tables, with one runner for each."""
