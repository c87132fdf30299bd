"""Daily backups of a SQLite database, and putting a backup of any database back."""
