"""Accounts, ledger, journal, results and migrations."""
