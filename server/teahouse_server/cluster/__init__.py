"""Several servers on one PostgreSQL database. Only `app.py` imports this package.

Players go to their table's node. Those who only look at a table, or direct it as admins, stay where they
are: it is replayed from its journal, and an act on it is left as a notice for its node.
"""
