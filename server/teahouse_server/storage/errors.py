class UnusableDatabase(Exception):
    """The database cannot be used, for the reason given."""
