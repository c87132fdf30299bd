"""The database engine: group commit, and what is particular to SQLite and PostgreSQL.

It knows none of the tables that are stored in it.
"""
