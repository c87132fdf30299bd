"""The players that this machine keeps: their profiles, logins, receipts and data."""
