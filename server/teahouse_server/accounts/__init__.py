"""Accounts: logging in, passwords, login codes, invitations, download, deletion and erasure."""
