"""What an operator can set, and reading it from a file."""
