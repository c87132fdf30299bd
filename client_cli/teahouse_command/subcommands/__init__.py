"""A module for each: its `add_arguments`, and its `run`, which may be async and return an exit status."""
